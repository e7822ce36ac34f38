package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.live.Clock;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Measurement;
import io.leakchaser.tracker.verdict.Moment;
import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How much of the heap is in use when the garbage is gone, as far as that can be told for free. */
public final class HeapLevel {
  /** A heap that would be full within this time is watched at full speed. */
  private static final double SOON_SECONDS = 30;

  /** The pace of filling is taken over about this time. */
  private static final double LATELY_SECONDS = 10;

  /** No collector keeps an object young for more collections than this. */
  private static final int COLLECTIONS_UNTIL_OLD = 16;

  private static final float FIRST_MINUTE = 60;

  private final Clock clock;
  private final Watches watches;
  private final long max = Runtime.getRuntime().maxMemory();
  private final History history = new History();
  private long afterCollection;
  private long collections;
  private float collectedAt;
  private long level;
  private long afterFirstMinute = -1;

  // An object that is let go once it is old. Its death shows that old objects were collected.
  private @Nullable Object aging = new Object();
  private WeakReference<@Nullable Object> aged = new WeakReference<>(aging);
  private long agingSince;
  private long leastSinceOldCollection = -1;
  private long afterOldCollection = -1;

  public HeapLevel(Clock clock, Watches watches) {
    this.clock = clock;
    this.watches = watches;
  }

  /** Returns whether there has been a collection since the last call. */
  public boolean update() {
    Moment now = clock.now();
    boolean collected = clock.collectionCount() != collections;
    if (collected) {
      collections = clock.collectionCount();
      afterCollection = clock.heapAfterCollection();
      collectedAt = now.seconds();
      followOldCollections();
    }
    // A young generation can be half of the heap, and a leak fills it with no collection at all.
    level = Math.min(used(), afterCollection + (long) watches.heapGainedSince(collectedAt));
    if (level != history.latest()) {
      history.add(new Measurement(now, level));
    }
    if (afterFirstMinute < 0 && now.seconds() >= FIRST_MINUTE) {
      afterFirstMinute = collections == 0 ? used() : level;
    }
    return collected;
  }

  private void followOldCollections() {
    leastSinceOldCollection = Math.min(leastSinceOldCollection, afterCollection);
    if (aged.refersTo(null)) {
      leastSinceOldCollection = afterCollection;
      aging = new Object();
      aged = new WeakReference<>(aging);
      agingSince = collections;
    } else if (collections - agingSince > COLLECTIONS_UNTIL_OLD) {
      aging = null;
      // Not sooner, as a concurrent collector clears references well before it frees their memory.
      afterOldCollection = leastSinceOldCollection;
    }
  }

  /** Garbage included. */
  public static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  public long bytes() {
    return level;
  }

  public long max() {
    return max;
  }

  public List<Measurement> history() {
    return history.points();
  }

  public boolean isNearlyFull() {
    return level >= Evidence.Circumstances.NEARLY_FULL * max;
  }

  /** Whether the heap would soon be full at the pace of the last seconds. */
  public boolean isFilling() {
    float now = clock.now().seconds();
    double lately = Math.min(LATELY_SECONDS, now);
    return (level - history.countAt(now - lately)) * SOON_SECONDS > (max - level) * lately
        || (isNearlyFull() && watches.heapGainedSince(now - lately) > 0);
  }

  /** The level when the first minute ended; negative until then. */
  public long afterFirstMinute() {
    return afterFirstMinute;
  }

  /** A level that has no old garbage in it; negative until old objects have been collected. */
  public long afterOldCollection() {
    return afterOldCollection;
  }
}
