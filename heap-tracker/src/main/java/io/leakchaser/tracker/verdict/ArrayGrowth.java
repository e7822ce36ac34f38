package io.leakchaser.tracker.verdict;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** Whether an array keeps growing. */
public final class ArrayGrowth {
  /** Lengths that make three intervals. */
  public static final int FEWEST_STEPS = 4;

  private ArrayGrowth() {}

  /**
   * An array is enlarged when it is full, so each step tells how much it held at that moment. It
   * leaks if that rose at a steady rate, and has gone on rising since the last step.
   *
   * @param used how much of it is in use now, or a negative number if that cannot be told
   */
  public static boolean keepsGrowing(List<Enlargement> steps, long used, Moment now) {
    if (steps.size() < FEWEST_STEPS) {
      return false;
    }
    List<Enlargement> last = steps.subList(steps.size() - FEWEST_STEPS, steps.size());
    Moment first = last.get(0).moment();
    if (now.transactions() > 0) {
      return now.transactions() - first.transactions() >= 20
          && isSteady(last, used, now, Moment::transactions);
    }
    boolean idleSince = last.get(FEWEST_STEPS - 1).moment().seconds() < 0.3 * now.seconds();
    return !idleSince && isSteady(last, used, now, Moment::work);
  }

  private static boolean isSteady(
      List<Enlargement> steps, long used, Moment now, ToDoubleFunction<Moment> clock) {
    double[] at = steps.stream().mapToDouble(step -> clock.applyAsDouble(step.moment())).toArray();
    double earlierRate = (steps.get(1).length() - steps.get(0).length()) / (at[2] - at[1]);
    double rate = (steps.get(2).length() - steps.get(1).length()) / (at[3] - at[2]);
    double end = clock.applyAsDouble(now);
    boolean spread = at[0] < at[1] && at[1] < at[2] && at[2] < at[3] && end - at[0] >= 0.25 * end;
    if (!spread || rate < 0.6 * earlierRate) {
      return false;
    }
    double predictedGain = rate * (end - at[3]);
    // An array that is copied for each new element has no spare room.
    int full = steps.get(used > steps.get(3).length() ? 3 : 2).length();
    if (used >= full) {
      return used - full >= 0.7 * predictedGain - 0.05 * full;
    }
    return used < 0 && full + predictedGain <= 1.15 * steps.get(3).length();
  }
}
