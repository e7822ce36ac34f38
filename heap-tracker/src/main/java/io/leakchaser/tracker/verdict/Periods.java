package io.leakchaser.tracker.verdict;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The survivors of a stretch of the run, by the thirtieth of it in which they were born. */
final class Periods {
  static final int COUNT = 30;

  /** Survivors born in one period, in weight for each thirtieth. */
  record Rate(double mean, double variance, int births, int samples, int length) {
    /** Whether this is far below the other, or somewhat below it beyond doubt. */
    boolean isBelow(Rate other, double far, double somewhat) {
      return (mean < far * other.mean && !hasAsManyBirths(other))
          || mean < somewhat * other.mean - 2 * error(other, somewhat);
    }

    /**
     * Where each transaction that leaves anything leaves several samples, hardly any goes unseen.
     * Their number is then better evidence than weights, which a few heavy samples can sway.
     */
    private boolean hasAsManyBirths(Rate other) {
      return isDense() && other.isDense() && births * other.length >= 0.75 * other.births * length;
    }

    private boolean isDense() {
      return births >= 6 && samples >= 3 * births;
    }

    boolean surelyReaches(Rate other, double share) {
      return mean - error(other, share) >= share * other.mean;
    }

    private double error(Rate other, double share) {
      return Math.sqrt(variance + share * share * other.variance);
    }
  }

  private final double[] weights = new double[COUNT];
  private final double[] squares = new double[COUNT];
  private final int[] births = new int[COUNT];
  private final int[] samples = new int[COUNT];

  Periods(List<Survivor> survivors, ToDoubleFunction<Survivor> clock, double from, double to) {
    // Objects that one transaction made live and die together, so they are one piece of evidence.
    Map<Double, DoubleSummaryStatistics> together = new HashMap<>();
    for (Survivor survivor : survivors) {
      together
          .computeIfAbsent(clock.applyAsDouble(survivor), k -> new DoubleSummaryStatistics())
          .accept(survivor.weight());
    }
    together.forEach(
        (birth, born) -> {
          if (birth >= from && to > from) {
            int period = (int) Math.min(COUNT - 1, (birth - from) / (to - from) * COUNT);
            weights[period] += born.getSum();
            squares[period] += born.getSum() * born.getSum();
            samples[period] += (int) born.getCount();
            births[period]++;
          }
        });
  }

  Rate rate(int from, int to) {
    int length = to - from;
    return new Rate(
        Arrays.stream(weights, from, to).sum() / length,
        Arrays.stream(squares, from, to).sum() / (length * length),
        Arrays.stream(births, from, to).sum(),
        Arrays.stream(samples, from, to).sum(),
        length);
  }

  /** The most thirtieths in a row, after the first tenth, in which no survivor was born. */
  int longestGap() {
    int longest = 0;
    int gap = 0;
    for (int period = COUNT / 10; period < COUNT; period++) {
      gap = births[period] == 0 ? gap + 1 : 0;
      longest = Math.max(longest, gap);
    }
    return longest;
  }
}
