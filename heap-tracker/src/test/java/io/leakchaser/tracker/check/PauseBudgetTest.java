package io.leakchaser.tracker.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PauseBudgetTest {
  /** The times at which checks run in a day, if one is always wanted. */
  private static List<Double> checks(double duration, boolean fruitful) {
    PauseBudget budget = new PauseBudget(Duration.ofSeconds(30));
    List<Double> times = new ArrayList<>();
    for (double now = 0; now < 86_400; now++) {
      if (budget.allows(now)) {
        times.add(now);
        budget.spent(now, now + duration, fruitful);
        now += duration;
      }
    }
    return times;
  }

  @Test
  void checksTakeUnderOnePercentHoweverLongEachIs() {
    for (double duration : new double[] {0.1, 2, 60}) {
      assertThat(checks(duration, true).size() * duration).isBetween(100.0, 864.0);
    }
  }

  @Test
  void checksThatFindNothingBecomeRare() {
    assertThat(checks(0.01, false)).hasSizeBetween(24, 60).startsWith(30.0);
  }
}
