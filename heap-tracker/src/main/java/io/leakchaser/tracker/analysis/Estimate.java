package io.leakchaser.tracker.analysis;

import java.util.Arrays;

/** How many objects some samples stand for, with the standard error of that number. */
record Estimate(int samples, double count, double error) {
  /** One sample can stand for ten thousand objects, or be the only one of its kind. */
  private static final int FEWEST_SAMPLES = 10;

  private static final int ERRORS_BEYOND_DOUBT = 3;

  static Estimate of(double... weights) {
    return new Estimate(
        weights.length,
        Arrays.stream(weights).sum(),
        Math.sqrt(Arrays.stream(weights).map(weight -> weight * (weight - 1)).sum()));
  }

  boolean hasEnoughSamples() {
    return samples >= FEWEST_SAMPLES;
  }

  boolean isSurelyFarBelow(long exact) {
    // A sample that is too small by chance also understates its own error.
    double errorIfExact = error * Math.sqrt(exact / count);
    return hasEnoughSamples() && 1.2 * count + ERRORS_BEYOND_DOUBT * errorIfExact < exact;
  }

  /** Whether this share of the count is more than a few heavy samples could add by chance. */
  boolean surelyHas(double share) {
    return share * count > ERRORS_BEYOND_DOUBT * error;
  }
}
