package io.leakchaser.tracker.watch;

import java.util.Arrays;
import java.util.List;

/** Tells whether a row that has risen is level now. */
public final class Standstill extends Curve {
  /** The part of a rise that the row must then stay level for, to have stopped. */
  static final double LEVEL_PART = 0.2;

  /** Level is less than this part of the earlier pace. */
  static final double LEVEL_PACE = 0.1;

  private Standstill(List<Measurement> history, Series series, Scale scale) {
    super(history, series, scale);
  }

  /**
   * Whether a row that has grown since a measurement was measured to have stopped. The program must
   * have gone on meanwhile: by its transactions or, if it has none, by its allocation or for the
   * given time. A row that follows one type of transaction only rests while that type does.
   */
  public static boolean hasStopped(List<Measurement> history, Rise reported, double longSeconds) {
    Series series = reported.series();
    Measurement since = reported.from();
    if (history.size() < 2
        || !new Standstill(history, series, Scale.SECONDS).isLevel(since, 0)
        || InStep.followsAType(history)) {
      return false;
    }
    return Trend.hasTransactions(history, since.at())
        ? new Standstill(history, series, Scale.TRANSACTIONS).isLevel(since, 0)
        : new Standstill(history, series, Scale.WORK).isLevel(since, 0)
            || new Standstill(history, series, Scale.SECONDS).isLevel(since, longSeconds);
  }

  private boolean isLevel(Measurement since, double leastWindow) {
    double window = Math.max(leastWindow, LEVEL_PART * (at[last] - scale.of(since.at())));
    int then = last;
    while (then >= 0 && at[then] > at[last] - window) {
      then--;
    }
    if (then < 0 || then == last) {
      return false;
    }
    // The troughs too, since the latest measurement may be at the bottom of a tooth.
    long earlierTrough = counts[then];
    for (int i = then; i >= 0 && at[i] > at[last] - 2 * window; i--) {
      earlierTrough = Math.min(earlierTrough, counts[i]);
    }
    long gained = Math.max(1, Arrays.stream(counts).max().orElse(0) - series.of(since.reading()));
    boolean hasTeeth = floor[then] < counts[then];
    long gain = hasTeeth ? floor[then] - earlierTrough : counts[last] - counts[then];
    double expected = LEVEL_PART * gained;
    boolean isTelling =
        expected > Trend.ERRORS_BEYOND_DOUBT * series.errorOf(history.get(last).reading());
    return (isTelling && gain < LEVEL_PACE * expected) || 2 * counts[last] < earlierTrough;
  }
}
