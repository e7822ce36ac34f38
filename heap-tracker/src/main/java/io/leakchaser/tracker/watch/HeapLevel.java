package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.run.Moment;
import java.util.List;
import java.util.function.LongSupplier;

/** How much of the heap is alive: as censuses measured it, and as collections left it. */
public final class HeapLevel {
  public static final double FIRST_MINUTE = 60;

  private static final long LEAST_FREE_BYTES = 3 << 20;
  private static final long NANOS_OF_CALM = 5_000_000_000L;
  private static final int MOST_KEPT = 64;

  private final long max = Runtime.getRuntime().maxMemory();
  private final History history = new History();
  private volatile LongSupplier afterOldCollection = new Unknown();
  private volatile long afterCollection;
  private volatile long ranOutAt = System.nanoTime() - NANOS_OF_CALM;
  private long live;
  private double countedAt;
  private double bytesPerSecond;
  private long afterCollectionWhenCounted;
  private long liveAfterFirstMinute = -1;
  private long usedAfterFirstMinute;

  private static final class Unknown implements LongSupplier {
    @Override
    public long getAsLong() {
      return 0;
    }
  }

  /** Garbage included. */
  public static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  public static long free() {
    return Runtime.getRuntime().maxMemory() - used();
  }

  /** Whether the agent may allocate. It must never be what exhausts the heap. */
  public static boolean hasRoom() {
    return free() >= LEAST_FREE_BYTES;
  }

  /** For a check that was asked for, which must not fail for mere garbage. */
  public static boolean makeRoom() {
    if (!hasRoom()) {
      System.gc();
    }
    return hasRoom();
  }

  /** The supplier gives what the last collection that covered the old generation left in use. */
  public void askCollectors(LongSupplier usedAfterOldCollection) {
    afterOldCollection = usedAfterOldCollection;
  }

  /** A collection of any kind has just ended. */
  public void collected() {
    afterCollection = used();
    if (!hasRoom()) {
      ranOut();
    }
  }

  public void ranOut() {
    ranOutAt = System.nanoTime();
  }

  /**
   * Whether code may run for the first time. A class that finds no memory as it is initialised
   * stays broken for good, and a heap that has just run out is likely to again.
   */
  public boolean isSafeForNewCode(double seconds) {
    return System.nanoTime() - ranOutAt > NANOS_OF_CALM && live + bytesPerSecond * seconds < max;
  }

  public void counted(Moment at, long liveBytes) {
    long now = Math.min(liveBytes, used());
    bytesPerSecond =
        history.points().isEmpty() ? 0 : Math.max(0, (now - live) / (at.seconds() - countedAt));
    live = now;
    countedAt = at.seconds();
    afterCollectionWhenCounted = Math.max(live, afterCollection);
    history.add(new Measurement(at, Reading.of(live, live, 0)), MOST_KEPT);
    if (liveAfterFirstMinute < 0 && at.seconds() >= FIRST_MINUTE) {
      liveAfterFirstMinute = live;
      usedAfterFirstMinute = afterCollection == 0 ? used() : afterCollectionWhenCounted;
    }
  }

  public long max() {
    return max;
  }

  /** At the last census. */
  public long live() {
    return live;
  }

  /** What the heap has gained since the last census, if it has kept its pace. */
  long expectedGain(double now) {
    return (long) Math.min((double) (used() - live), bytesPerSecond * (now - countedAt));
  }

  /** What collections have left since the last census, which may be old garbage. */
  long gainAfterCollections() {
    return Math.min(used(), afterCollection) - afterCollectionWhenCounted;
  }

  long afterCollection() {
    return Math.min(used(), afterCollection);
  }

  /** A young collection leaves old garbage in place, so it says nothing of this. */
  public boolean isNearlyFull() {
    double limit = Level.NEARLY_FULL * max;
    return used() >= limit && (live >= limit || afterOldCollection.getAsLong() >= limit);
  }

  public Level level() {
    return new Level("heap", max, isNearlyFull(), List.copyOf(history.points()));
  }

  /** What was alive after the first minute; negative until then. */
  public long liveAfterFirstMinute() {
    return liveAfterFirstMinute;
  }

  /** How much more is alive than then. Collections also show what no census can reach. */
  public long gainSinceFirstMinute() {
    long byCollections = Math.min(used(), afterOldCollection.getAsLong()) - usedAfterFirstMinute;
    return liveAfterFirstMinute < 0 ? 0 : Math.max(live - liveAfterFirstMinute, byCollections);
  }
}
