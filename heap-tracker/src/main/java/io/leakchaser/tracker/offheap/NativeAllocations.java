package io.leakchaser.tracker.offheap;

import io.leakchaser.tracker.regions.Stacks;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.track.HookGate;
import io.leakchaser.tracker.track.RecordMaker;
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

  // A block moves the clock of work as the objects in it would, but one arena must not make it
  // leap.
  private static final int BYTES_OF_AN_OBJECT = 32;
  private static final int MOST_WORK = 1 << 10;

  private final ThreadStates threads;
  private final Clock clock;
  private final HookGate gate;
  private final RecordMaker records;

  public NativeAllocations(Tracker tracker) {
    threads = tracker.threads();
    clock = tracker.clock();
    gate = tracker.gate();
    records = tracker.records();
  }

  public static List<String> read(Throwable taken) {
    return Origins.trim(List.of(Stacks.read(taken)));
  }

  public Site siteOf(long size, @Nullable String acquirer) {
    int kind = acquirer == null ? Long.numberOfLeadingZeros(size) : 128 | acquirer.hashCode();
    return records.site(FIRST_KEY | (kind & (KEYS - 1)));
  }

  /** How many the block at hand stands for; 0 if it is not to be tracked. */
  public float sample(Site site, long size) {
    boolean isExact = gate.hearsEverything() && threads.get().tracksEveryObject();
    int weight = isExact ? 1 : site.draw(threads, QUOTA);
    if (weight == 0 || threads.get().isBusy() || threads.get().isInLinkage()) {
      return 0;
    }
    clock.allocated(weight * (1 + (double) Math.min(size, MOST_WORK) / BYTES_OF_AN_OBJECT));
    clock.progressed();
    return threads.get().isInShare() ? 0 : weight;
  }

  /** Marks the thread as being in our code, until the caller exits it. */
  public ThreadState enter() {
    ThreadState thread = threads.get();
    thread.enter();
    return thread;
  }

  /** Returns null if the memory limit leaves no room. */
  public @Nullable Tracked track(ThreadState thread, Block block, Site site, float weight) {
    return records.trackBlock(thread, block, site, weight);
  }
}
