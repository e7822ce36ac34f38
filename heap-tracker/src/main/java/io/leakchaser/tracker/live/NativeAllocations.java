package io.leakchaser.tracker.live;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which off-heap blocks and handles are tracked. All blocks come from one instruction, so
 * those of about one size count as a site, and each tracked one gets a stack.
 */
public final class NativeAllocations {
  private static final int FIRST_KEY = 0x6EA7_3100;
  private static final int KEYS = 256;

  /**
   * How many samples a site gets each time that its count of allocations grows by a factor of e.
   * Each sample costs a stack.
   */
  private static final int QUOTA = 2_048;

  private static final List<String> PLUMBING =
      List.of(
          "io.leakchaser.tracker.",
          "io.leakchaser.agent.",
          "io.leakchaser.offheap.",
          "io.leakchaser.LeakChaser.",
          "io.leakchaser.GuardBridge.",
          "java.lang.LeakChaser",
          "jdk.internal.misc.Unsafe.",
          "sun.misc.Unsafe.");

  private final ThreadStates threads;
  private final Clock clock;
  private final HookGate gate;
  private final Sites sites;
  private final RecordInbox inbox;
  private final MemoryBudget budget;

  NativeAllocations(Tracker tracker, Sites sites, RecordInbox inbox, MemoryBudget budget) {
    this.sites = sites;
    this.inbox = inbox;
    this.budget = budget;

    threads = tracker.threads();
    clock = tracker.clock();
    gate = tracker.gate();
  }

  /** False if the record is certainly about an ordinary object. */
  public static boolean mayBeNative(Tracked record) {
    return record.site().shared || (record.site().key & -KEYS) == FIRST_KEY;
  }

  /** The frames from the caller of Unsafe, or of the native method, outwards. */
  public static List<String> trim(List<String> stack) {
    return stack.stream()
        .dropWhile(frame -> PLUMBING.stream().anyMatch(frame::startsWith))
        .toList();
  }

  public static List<String> read(Throwable taken) {
    return trim(List.of(Stacks.read(taken)));
  }

  /**
   * Turns a block's stack into text. That is put off, since most blocks are freed before their
   * stack is needed.
   */
  public void readInto(Tracked record, Throwable taken) {
    ThreadState thread = threads.get();
    boolean entered = thread.enter();
    try {
      record.keepStack(Stacks.read(taken));
    } finally {
      if (entered) {
        thread.exit();
      }
    }
  }

  public Site siteOf(long size, @Nullable String acquirer) {
    int kind = acquirer == null ? Long.numberOfLeadingZeros(size) : 128 | acquirer.hashCode();
    return sites.get(FIRST_KEY | (kind & (KEYS - 1)));
  }

  /** How many the block at hand stands for; 0 if it is not to be tracked. */
  public float sample(Site site) {
    if (gate.hearsEverything() && threads.get().tracksEveryObject()) {
      return counted(threads.get(), 1);
    }
    if (--site.countdown > 0) {
      return 0;
    }
    ThreadState thread = threads.get();
    float weight = site.stride;
    site.heat += site.stride;
    site.restart(thread, QUOTA);
    return counted(thread, weight);
  }

  private float counted(ThreadState thread, float weight) {
    if (thread.busy || thread.linkage > 0) {
      return 0;
    }
    clock.allocated(weight);
    return thread.isInShare() ? 0 : weight;
  }

  /** Returns null if the memory limit leaves no room. */
  public @Nullable Tracked track(Object block, Site site, float weight) {
    ThreadState thread = threads.get();
    thread.enter();
    try {
      Frame frame = thread.top();
      Owner owner = frame == null ? null : frame.owner();
      if (inbox.outstanding() > budget.records()) {
        inbox.refuse(frame);
        return null;
      }
      Tracked record = site.record(block, owner, weight, clock);
      record.sample = !thread.tracksEveryObject();
      inbox.add(thread, record);
      return record;
    } finally {
      thread.exit();
    }
  }
}
