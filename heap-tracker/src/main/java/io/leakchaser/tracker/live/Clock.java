package io.leakchaser.tracker.live;

import io.leakchaser.tracker.verdict.Moment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;

/** The three measures of how far a run has come, and when the collector ran. */
public final class Clock {
  /** The native library writes this count. */
  private static final int SAMPLED_WORK = 0;

  private static final int HOOKED_WORK = 1;
  private static final int STRIPES = 8;

  /** Keeps the counts of transactions on different cache lines. */
  private static final int SPACING = 8;

  /** Work is counted in bytes, and hooks count objects. */
  private static final int TYPICAL_BYTES = 32;

  private static final double MARGIN_OF_AN_ESTIMATE = 1.5;
  private static final int CLEARINGS_KEPT = 64;
  private static final VarHandle COUNT = MethodHandles.arrayElementVarHandle(long[].class);

  private final long started = System.nanoTime();

  /** One plain array, so that the native library can read the clock without calling a method. */
  final long[] counts = new long[(1 + STRIPES) * SPACING];

  private volatile List<Moment> clearings = List.of();
  private volatile float stoppedAt = Float.POSITIVE_INFINITY;
  private volatile long collectionCount;
  private volatile long heapAfterCollection;

  public Moment now() {
    return new Moment(transactions(), work(), seconds());
  }

  public long transactions() {
    long sum = 0;
    for (int stripe = 1; stripe <= STRIPES; stripe++) {
      sum += (long) COUNT.getVolatile(counts, stripe * SPACING);
    }
    return sum;
  }

  /** When weak references were last seen to be cleared, oldest first. */
  public List<Moment> clearings() {
    return clearings;
  }

  /** How many collections have been noticed. */
  public long collectionCount() {
    return collectionCount;
  }

  /** The bytes that the latest collection left in use. */
  public long heapAfterCollection() {
    return heapAfterCollection;
  }

  /**
   * For one thread alone to call. On a busy machine it comes so late that the young generation has
   * filled again, so the heap has risen only by what the new objects cannot account for.
   *
   * @param allocatedSince an estimate from samples
   */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  public void collectionEnded(long used, long allocatedSince) {
    long least = used - (long) (MARGIN_OF_AN_ESTIMATE * allocatedSince);
    heapAfterCollection = Math.min(used, Math.max(least, heapAfterCollection));
    collectionCount++;
  }

  /** For one thread alone to call. */
  public void weakReferencesCleared() {
    List<Moment> after = new ArrayList<>(clearings);
    after.add(now());
    clearings =
        List.copyOf(after.subList(Math.max(0, after.size() - CLEARINGS_KEPT), after.size()));
  }

  float work() {
    return (float) (counts[SAMPLED_WORK] + counts[HOOKED_WORK]);
  }

  float seconds() {
    return Math.min(stoppedAt, secondsAt(System.nanoTime()));
  }

  /**
   * Lets time stand still while the check at exit runs. The program has ended, and those seconds
   * would look like a time in which its leak had stopped.
   */
  public void stopSeconds() {
    stoppedAt = seconds();
  }

  public void resumeSeconds() {
    stoppedAt = Float.POSITIVE_INFINITY;
  }

  float secondsAt(long nanoTime) {
    return (nanoTime - started) / 1e9f;
  }

  void transactionEnded(ThreadState thread) {
    long unused = (long) COUNT.getAndAdd(counts, (1 + thread.stripe % STRIPES) * SPACING, 1L);
  }

  /** Not synchronised: a lost addition only stretches the clock a little. */
  void allocated(double objects) {
    counts[HOOKED_WORK] += (long) (objects * TYPICAL_BYTES);
  }
}
