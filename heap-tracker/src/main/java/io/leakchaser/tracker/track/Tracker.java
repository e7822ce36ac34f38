package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Regions;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.run.StartUp;
import io.leakchaser.tracker.run.Warnings;
import java.util.Objects;
import java.util.SplittableRandom;

/** The parts that follow the application's objects, put together. */
public final class Tracker implements Regions.Tracking {
  private final Clock clock = new Clock();
  private final StartUp startUp = new StartUp(clock);
  private final RareObjects rareObjects;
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

    threads.reportFailuresTo(warnings);
    budget = new MemoryBudget(memory);
    gate = new HookGate(hooks);
    sites = new Sites(budget);
    regions = new Regions(clock, this, warnings, sampling);
    assertions = new AssertionRecorder(gate, sites, inbox);
    records = new RecordMaker(sites, inbox, budget);
    rareObjects = new RareObjects(threads, sites, records);
    allocations = new Allocations(threads, clock, gate, sites, assertions, records);
    ledger = new Ledger(inbox, sites, budget, warnings, gate, random);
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
    tracker.allocations.allocatedLong(threads, 1 << 10, 2);
    tracker.regions.exit(threads.get(), Objects.requireNonNull(region));
    tracker.allocations.allocated(nothing, 3);
    tracker.rareObjects.threadCreated(Thread.currentThread());
    tracker.rareObjects.classDefined(nothing.getClass());
    tracker.startUp.classLoaded("", true, 0);
    // An assertion names its form before the rest of its code is preloaded.
    tracker.warnings.add("", Asserted.Form.DIES.name());
    threads.remove();
  }

  @Override
  public boolean hasRoomForType() {
    return budget.hasRoomForType();
  }

  @Override
  public void typeMade(boolean isFirst, boolean tracksEveryObject) {
    if (isFirst && gate.hooksSample) {
      // What start-up allocated says nothing about how hot a site is in transactions.
      sites.forgetHeat();
    }
    if (tracksEveryObject) {
      gate.hearEverything();
    }
    budget.typeMade();
  }

  @Override
  public void lostObjects() {
    inbox.lostExact = true;
  }

  public RecordMaker records() {
    return records;
  }

  public void takeSamplesFrom(SampleSource source) {
    gate.jvmSampler = source;
  }

  /** Gives old allocations less say in how densely sites are sampled. Call it twice a minute. */
  public void age() {
    sites.cool();
    assertions.forgetDead();
  }

  /**
   * Lets a leak test have a stack for each object, or the same dense sample whatever ran before it.
   */
  void startAfreshForTest(boolean check) {
    if (check) {
      records.checkedStacks = 0;
    } else {
      sites.startAfreshForTest();
    }
  }

  public StartUp startUp() {
    return startUp;
  }

  public RareObjects rareObjects() {
    return rareObjects;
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
