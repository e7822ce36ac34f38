package io.leakchaser.tracker.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class ArrayGrowthTest {
  /** An array whose contents follow a function of the transaction count. */
  private static boolean keepsGrowing(
      IntUnaryOperator size, int transactions, double factor, boolean useKnown) {
    List<Enlargement> steps = new ArrayList<>();
    int length = 256;
    for (int transaction = 0; transaction < transactions; transaction++) {
      while (size.applyAsInt(transaction) > length) {
        length = (int) (length * factor);
        steps.add(new Enlargement(length, SyntheticRun.at(transaction)));
      }
    }
    return ArrayGrowth.keepsGrowing(
        steps, useKnown ? size.applyAsInt(transactions - 1) : -1, SyntheticRun.at(transactions));
  }

  @Test
  void steadyGrowthIsALeakWhereverTheRunEnds() {
    for (int seed = 0; seed < 100; seed++) {
      SyntheticRun run = new SyntheticRun(seed);
      int each = 1 + run.random.nextInt(8);
      double factor = run.random.nextBoolean() ? 1.5 : 2;
      assertThat(keepsGrowing(t -> each * t, run.transactions, factor, seed % 2 == 0))
          .as("seed %d", seed)
          .isTrue();
    }
  }

  @Test
  void growthThatStoppedIsNoLeak() {
    for (int seed = 0; seed < 100; seed++) {
      SyntheticRun run = new SyntheticRun(seed);
      boolean useKnown = seed % 2 == 0;
      int limit =
          1 + run.random.nextInt(useKnown ? run.transactions * 3 / 4 : run.transactions / 3);
      assertThat(keepsGrowing(t -> Math.min(t, limit), run.transactions, 2, useKnown))
          .as("seed %d", seed)
          .isFalse();
    }
  }

  @Test
  void aBufferThatFollowsTheLargestRequestIsNoLeak() {
    assertThat(keepsGrowing(t -> (int) (100 * Math.sqrt(t)), 30_000, 2, true)).isFalse();
  }

  @Test
  void growthWithinOneTransactionIsNoLeak() {
    assertThat(keepsGrowing(t -> t < 9_000 ? 0 : 100_000, 10_000, 2, true)).isFalse();
  }
}
