package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Reading;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of measurements, up to the latest, over which a row has kept growing.
 *
 * @param measurements how many there are in it
 * @param part how much of the history it is
 * @param followsALevel whether the row was measured not to grow, or to be done with a faster
 *     beginning, before it
 */
public record Rise(
    Series series,
    Measurement from,
    Measurement to,
    int measurements,
    double part,
    boolean followsALevel) {

  /** All that two measurements can show; null if the row has no more in the second. */
  public static @Nullable Rise between(Measurement from, Measurement to) {
    for (Series series : Series.values()) {
      Reading before = from.reading();
      long gain = series.of(to.reading()) - series.of(before);
      if (gain > Trend.ERRORS_BEYOND_DOUBT * series.errorOf(to.reading())
          && gain > 2
          && series.tellsOf(to.reading())
          && !series.isOfItsOwners(before, to.reading())) {
        return new Rise(series, from, to, 2, 1, false);
      }
    }
    return null;
  }

  public long gain() {
    return series.of(to.reading()) - series.of(from.reading());
  }

  /** How much of what the row has now it has gained. */
  public double share() {
    long present = series == Series.DATA ? to.reading().dataBytes() : to.reading().entries();
    return Math.min(1, gain() / (double) Math.max(1, present));
  }

  public double seconds() {
    return to.at().seconds() - from.at().seconds();
  }
}
