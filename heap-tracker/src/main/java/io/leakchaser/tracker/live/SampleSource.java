package io.leakchaser.tracker.live;

import org.jspecify.annotations.Nullable;

/** The JVM's own sampler. It keeps its samples outside the heap until they are asked for. */
public interface SampleSource {
  /**
   * The objects whose fields the native library reads, to learn a thread's transaction and the
   * time.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Connection(
      ThreadLocal<?> states, Class<?> stateClass, Class<?> frameClass, long[] clock) {}

  /**
   * One sampled object.
   *
   * @param object null for a long array that has died, which another may have replaced
   * @param weight how many objects it stands for
   * @param length that of a long array, or else 0
   * @param byBytes false for a thread or class that was added
   * @param stack shared with other samples
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Sample(
      @Nullable Object object,
      @Nullable Owner owner,
      float size,
      float weight,
      int length,
      boolean byBytes,
      boolean shared,
      long nanoTime,
      long transactions,
      float work,
      Origin origin,
      String[] stack) {}

  /** A sample's site, how many objects that had made, and the work done when it made its first. */
  record Origin(int key, float births, float firstWork) {}

  /** The oldest sample that has outlived a collection. */
  @Nullable Sample nextSurvivor();

  /** The oldest sample that is not known to be dead, if more than so many are waiting. */
  @Nullable Sample nextBeyond(int waiting);

  /** Makes a sample of a thread or class that the calling thread has just made. */
  void add(Object object, float weight);
}
