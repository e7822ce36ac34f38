package io.leakchaser.tracker.verdict;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a holder's measurements along one clock. It goes by the floor, which is the least that the
 * holder has had from each moment on. A leak's floor keeps rising even under a saw-tooth.
 */
public final class Trend {
  private static final int FEWEST_MEASUREMENTS = 5;
  private static final int FEWEST_TRANSACTIONS = 20;

  /** What the second half of a whole history must gain, for each object that the first gained. */
  private static final double KEEPS_PACE = 0.7;

  /** The same after a faster beginning, since a cache that fills ever more slowly has one too. */
  private static final double KEEPS_PACE_AFTER_WARM_UP = 0.85;

  /** A stretch that is this much of the history is judged by its own pace alone. */
  private static final double MOST_OF_THE_HISTORY = 2 / 3.0;

  /** A shorter stretch must be this many times as steep as the one before it. */
  private static final double STEEPER = 1.5;

  /** The part of a rise that the holder must then stay level for, to have stopped. */
  private static final double LEVEL_PART = 0.2;

  /** Level is less than this part of the earlier pace. */
  private static final double LEVEL_PACE = 0.1;

  private final List<Measurement> history;
  private final ToDoubleFunction<Moment> clock;
  private final double[] at;
  private final long[] floor;
  private final int last;

  private Trend(List<Measurement> history, ToDoubleFunction<Moment> clock) {
    this.history = history;
    this.clock = clock;
    last = history.size() - 1;
    at = new double[history.size()];
    floor = new long[history.size()];
    for (int i = last; i >= 0; i--) {
      at[i] = clock.applyAsDouble(history.get(i).at());
      floor[i] = Math.min(count(i), i == last ? Long.MAX_VALUE : floor[i + 1]);
    }
  }

  /** Transactions stand still while a service is idle. Time serves for work that has none. */
  private static List<Trend> byEachClock(List<Measurement> history, Moment since) {
    long transactions = history.get(history.size() - 1).at().transactions() - since.transactions();
    Trend byTime = new Trend(history, Moment::seconds);
    return transactions < FEWEST_TRANSACTIONS
        ? List.of(byTime)
        : List.of(new Trend(history, Moment::transactions), byTime);
  }

  /** The longest steady rise that still goes on, if there is one. */
  public static @Nullable Rise rise(List<Measurement> history) {
    if (history.size() < FEWEST_MEASUREMENTS) {
      return null;
    }
    return byEachClock(history, history.get(0).at()).stream()
        .map(Trend::longestRise)
        .filter(Objects::nonNull)
        .max(Comparator.comparingDouble(Rise::seconds))
        .orElse(null);
  }

  /**
   * Whether a holder that gained so many objects since a moment was measured to have stopped. The
   * program must have gone on meanwhile: by its transactions or, if it has none, by its allocation
   * or for the given time.
   */
  public static boolean hasStopped(
      List<Measurement> history, Moment since, long gained, double longSeconds) {
    List<Trend> trends = byEachClock(history, since);
    if (history.size() < 2 || !trends.stream().allMatch(trend -> trend.isLevel(since, gained, 0))) {
      return false;
    }
    return trends.size() > 1
        || new Trend(history, Moment::work).isLevel(since, gained, 0)
        || trends.get(0).isLevel(since, gained, longSeconds);
  }

  private @Nullable Rise longestRise() {
    for (int first = 0; first <= last + 1 - FEWEST_MEASUREMENTS; first++) {
      // Level measurements before a rise are no part of it.
      if (floor[first + 1] > floor[first] && isSteadyFrom(first) && standsOut(first)) {
        return new Rise(new Measurement(history.get(first).at(), floor[first]), history.get(last));
      }
    }
    return null;
  }

  private boolean isSteadyFrom(int first) {
    double quarter = (at[last] - at[first]) / 4;
    for (int i = 0; i < 4; i++) {
      if (gain(at[first] + i * quarter, at[first] + (i + 1) * quarter) <= 0) {
        return false;
      }
    }
    long highest = 0;
    long deepestFall = 0;
    double lastGain = at[first];
    double longestWait = 0;
    for (int i = first; i <= last; i++) {
      highest = Math.max(highest, count(i));
      deepestFall = Math.max(deepestFall, highest - count(i));
      if (i > first && floor[i] > floor[i - 1]) {
        longestWait = Math.max(longestWait, at[i] - lastGain);
        lastGain = at[i];
      }
    }
    // The floor of mere noise also climbs towards its end, so the last quarter does not count.
    return gain(at[first], at[last] - quarter) > deepestFall
        && longestWait <= 2 * quarter
        && at[last] - lastGain <= Math.max(2 * longestWait, quarter / 5)
        && keepsPace(first, KEEPS_PACE);
  }

  /** Any short stretch of a curve that levels off, or of one tooth, looks like a steady rise. */
  private boolean standsOut(int first) {
    double length = at[last] - at[first];
    double before = gain(at[first] - length, at[first]) / Math.min(length, at[first] - at[0]);
    boolean steeper =
        floor[first] == floor[0] || gain(at[first], at[last]) / length >= STEEPER * before;
    if (length >= MOST_OF_THE_HISTORY * (at[last] - at[0])) {
      return steeper || keepsPace(first, KEEPS_PACE_AFTER_WARM_UP);
    }
    return steeper && IntStream.range(0, first).allMatch(i -> count(i) < count(last));
  }

  private boolean keepsPace(int first, double least) {
    double middle = (at[first] + at[last]) / 2;
    return gain(middle, at[last]) >= least * gain(at[first], middle);
  }

  private boolean isLevel(Moment since, long gained, double leastWindow) {
    double window = Math.max(leastWindow, LEVEL_PART * (at[last] - clock.applyAsDouble(since)));
    int then = last;
    while (then >= 0 && at[then] > at[last] - window) {
      then--;
    }
    if (then < 0 || then == last) {
      return false;
    }
    // The troughs too, since the latest measurement may be at the bottom of a tooth.
    long earlierTrough = count(then);
    for (int i = then; i >= 0 && at[i] > at[last] - 2 * window; i--) {
      earlierTrough = Math.min(earlierTrough, count(i));
    }
    boolean hasTeeth = floor[then] < count(then);
    long gain = hasTeeth ? floor[then] - earlierTrough : count(last) - count(then);
    return gain < LEVEL_PACE * LEVEL_PART * gained || 2 * count(last) < earlierTrough;
  }

  private double gain(double from, double to) {
    return floorAt(to) - floorAt(from);
  }

  private double floorAt(double point) {
    int next = 0;
    while (next <= last && at[next] <= point) {
      next++;
    }
    if (next == 0 || next > last) {
      return floor[Math.min(next, last)];
    }
    double part = (point - at[next - 1]) / (at[next] - at[next - 1]);
    return floor[next - 1] + part * (floor[next] - floor[next - 1]);
  }

  private long count(int index) {
    return history.get(index).count();
  }
}
