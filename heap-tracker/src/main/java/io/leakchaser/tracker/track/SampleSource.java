package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Owner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JVM's own sampler. It keeps its samples outside the heap until they are asked for. */
public interface SampleSource {
  /**
   * One sampled object.
   *
   * @param stack shared with other samples
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Sample(
      Object object,
      @Nullable Owner owner,
      long size,
      boolean shared,
      long nanoTime,
      String[] stack) {}

  /** The oldest sample that is alive and, if asked, has outlived a collection. */
  @Nullable Sample next(boolean onlySurvivors);

  /**
   * Samples these classes far more densely than others, in place of those that were wanted before.
   */
  void want(List<Class<?>> classes);
}
