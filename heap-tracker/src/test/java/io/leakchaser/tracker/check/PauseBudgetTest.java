package io.leakchaser.tracker.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class PauseBudgetTest {
  /** The times at which checks run in a day, if one is always wanted. */
  private static List<Double> checks(double duration, IntFunction<Set<String>> findingsOfCheck) {
    PauseBudget budget = new PauseBudget(Duration.ofSeconds(30));
    List<Double> times = new ArrayList<>();
    for (double now = 0; now < 86_400; now++) {
      if (budget.allows(now)) {
        times.add(now);
        budget.spent(now, now + duration, findingsOfCheck.apply(times.size()));
        now += duration;
      }
    }
    return times;
  }

  @Test
  void checksTakeUnderOnePercentHoweverLongEachIs() {
    for (double duration : new double[] {0.1, 2, 60}) {
      assertThat(checks(duration, check -> Set.of("leak " + check)).size() * duration)
          .isBetween(100.0, 864.0);
    }
  }

  @Test
  void checksThatRepeatAFindingGetHalfTheTime() {
    List<Double> news = checks(3, check -> Set.of("old", "leak " + check));
    List<Double> repeats = checks(3, check -> Set.of("old"));
    assertThat((double) repeats.size() / news.size()).isBetween(0.45, 0.55);
    // The second check is the first that can tell staleness, so it is not put off.
    assertThat(repeats.subList(0, 2)).isEqualTo(news.subList(0, 2));
  }

  @Test
  void checksThatFindNothingBecomeRare() {
    assertThat(checks(0.01, check -> Set.of())).hasSizeBetween(24, 60).startsWith(30.0);
  }
}
