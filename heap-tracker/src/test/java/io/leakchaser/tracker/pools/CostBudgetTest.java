package io.leakchaser.tracker.pools;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class CostBudgetTest {
  private static final long MILLISECOND = 1_000_000;

  private long now;

  @Test
  void aCheapReadingIsAlwaysMadeEvenAfterAHiccup() {
    assertThat(readingsIn100Seconds(second -> second == 5 ? 400 : 0)).isEqualTo(100);
  }

  @Test
  void aDearReadingGetsAThousandthOfTheTime() {
    assertThat(readingsIn100Seconds(second -> 10)).isBetween(10, 12);
  }

  @Test
  void aReadingThatTakesTooLongIsGivenUp() {
    assertThat(readingsIn100Seconds(second -> 51)).isEqualTo(2);
  }

  private int readingsIn100Seconds(IntUnaryOperator millisAtSecond) {
    CostBudget budget = new CostBudget(() -> now, 50 * MILLISECOND);
    int readings = 0;
    for (int second = 0; second < 100; second++) {
      now = second * 1000L * MILLISECOND;
      if (budget.begin()) {
        now += millisAtSecond.applyAsInt(second) * MILLISECOND;
        budget.end();
        readings++;
      }
    }
    return readings;
  }
}
