package io.leakchaser.tracker.live;

import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The parts that follow the application's objects, put together. */
public final class Tracker {
  private final Clock clock = new Clock();
  private final ThreadStates threads;
  private final Warnings warnings;
  private final HookGate gate;
  private final Sites sites;
  private final Regions regions;
  private final AssertionRecorder assertions;
  private final Allocations allocations;
  private final Ledger ledger;
  private final RecordInbox inbox = new RecordInbox();
  private final MemoryBudget budget;
  private final RecordMaker records;
  private volatile @Nullable Inspection inspection;

  /** With sampling off, every object of INFER transactions is tracked too. */
  public Tracker(
      ThreadStates threads,
      Warnings warnings,
      HookGate.Switch hooks,
      long memory,
      boolean sampling) {
    this(threads, warnings, hooks, memory, sampling, new SplittableRandom(System.nanoTime()));
  }

  /** Tests give a seeded generator for the ledger's thinning. */
  Tracker(
      ThreadStates threads,
      Warnings warnings,
      HookGate.Switch hooks,
      long memory,
      boolean sampling,
      SplittableRandom random) {
    this.threads = threads;
    this.warnings = warnings;

    budget = new MemoryBudget(memory);
    gate = new HookGate(hooks);
    sites = new Sites(budget);
    regions = new Regions(clock, gate, sites, budget, warnings, sampling);
    assertions = new AssertionRecorder(clock, gate, sites, inbox);
    records = new RecordMaker(clock, sites, inbox, budget);
    allocations = new Allocations(threads, clock, gate, sites, assertions, records);
    ledger = new Ledger(inbox, sites, clock, budget, warnings, gate, random);
  }

  /**
   * Runs what hooks can reach once, on a tracker of its own. A hook that had to load a class could
   * deadlock with the class loading that it interrupts.
   */
  public static void preload() {
    ThreadStates threads = new ThreadStates();
    HookGate.Switch nothing =
        new HookGate.Switch() {
          @Override
          public void set(boolean armed) {}
        };
    Tracker tracker = new Tracker(threads, new Warnings(), nothing, 1 << 20, true);
    tracker.gate.sampleByHooks();
    Object region = tracker.regions.enterTransaction(threads.get(), "", true, tracker);
    tracker.allocations.allocated(tracker, 1);
    tracker.allocations.allocatedLong(tracker, 1, null, 2);
    tracker.allocations.allocatedLong(threads, 2, tracker, 2);
    tracker.regions.exit(threads.get(), Objects.requireNonNull(region));
    tracker.allocations.allocated(nothing, 3);
    tracker.warnings.add("", "");
    threads.remove();
  }

  public NativeAllocations nativeAllocations() {
    return new NativeAllocations(this, sites, inbox, budget);
  }

  public void inspectAlso(Inspection beyondHeap) {
    inspection = beyondHeap;
  }

  /** Null unless what lies beyond the heap is watched. */
  public @Nullable Inspection inspection() {
    return inspection;
  }

  /** Tells an object's own size in bytes. It runs in hooks. */
  public interface Sizes {
    long of(Object object);
  }

  public void measureWith(Sizes sizes) {
    records.sizes = sizes;
  }

  public SampleSource.Connection connection() {
    return new SampleSource.Connection(
        threads.states, ThreadState.class, Frame.class, clock.counts);
  }

  public void takeSamplesFrom(SampleSource source) {
    gate.jvmSampler = source;
  }

  /** Gives old allocations less say in how densely sites are sampled. Call it twice a minute. */
  public void age() {
    sites.cool();
    assertions.forgetDead();
  }

  /** Lets a new leak test have a stack for each of its objects. */
  void renewStacks() {
    records.checkedStacks = 0;
  }

  public ThreadStates threads() {
    return threads;
  }

  public Warnings warnings() {
    return warnings;
  }

  public Clock clock() {
    return clock;
  }

  public HookGate gate() {
    return gate;
  }

  public Regions regions() {
    return regions;
  }

  public AssertionRecorder assertions() {
    return assertions;
  }

  public Allocations allocations() {
    return allocations;
  }

  public Ledger ledger() {
    return ledger;
  }
}
