package io.leakchaser.tracker.offheap;

import io.leakchaser.tracker.regions.Stacks;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.track.BlockRecords;
import io.leakchaser.tracker.track.HookGate;
import io.leakchaser.tracker.track.Site;
import io.leakchaser.tracker.track.Tracked;
import io.leakchaser.tracker.track.Tracker;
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
  private final BlockRecords records;

  public NativeAllocations(Tracker tracker) {
    threads = tracker.threads();
    clock = tracker.clock();
    gate = tracker.gate();
    records = tracker.blockRecords();
  }

  public static boolean isBlock(Tracked record) {
    return record.sort() == Tracked.Sort.BLOCK;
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
    return records.site(FIRST_KEY | (kind & (KEYS - 1)));
  }

  /** How many the block at hand stands for; 0 if it is not to be tracked. */
  public float sample(Site site) {
    if (gate.hearsEverything() && threads.get().tracksEveryObject()) {
      return counted(threads.get(), 1);
    }
    int weight = site.draw(threads, QUOTA);
    return weight == 0 ? 0 : counted(threads.get(), weight);
  }

  private float counted(ThreadState thread, float weight) {
    if (thread.isBusy() || thread.isInLinkage()) {
      return 0;
    }
    clock.allocated(weight);
    clock.progressed();
    return thread.isInShare() ? 0 : weight;
  }

  /** Returns null if the memory limit leaves no room. */
  public @Nullable Tracked track(Object block, Site site, float weight) {
    ThreadState thread = threads.get();
    thread.enter();
    try {
      return records.add(thread, block, site, weight);
    } finally {
      thread.exit();
    }
  }
}
