package io.leakchaser.tracker.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EstimateTest {
  /** As in a real run, where the first tenth is sampled twenty times as thinly as the rest. */
  @Test
  void aFewHeavyEarlySamplesAreNotTakenForHealthyEntries() {
    Random random = new Random(1);
    int inflated = 0;
    for (int run = 0; run < 500; run++) {
      double[] early = sample(1_000, 1_500, random);
      double[] steady = sample(9_000, 75, random);
      Estimate all =
          Estimate.of(
              DoubleStream.concat(DoubleStream.of(early), DoubleStream.of(steady)).toArray());
      double unexplained = 1 - Estimate.of(steady).count() / 0.9 / all.count();

      inflated += unexplained > 0.2 ? 1 : 0;
      assertThat(all.surelyHas(unexplained)).as("run %d", run).isFalse();
    }
    assertThat(inflated).isPositive();
  }

  @Test
  void aWellSampledThirdIsBeyondDoubt() {
    assertThat(Estimate.of(sample(15_000, 75, new Random(1))).surelyHas(1 / 3.0)).isTrue();
  }

  @Test
  void whatWasThereBeforeSamplingShowsAsAGapToTheExactCount() {
    Estimate sampled = Estimate.of(sample(10_000, 75, new Random(1)));

    assertThat(sampled.isSurelyFarBelow(20_000)).isTrue();
    assertThat(sampled.isSurelyFarBelow(10_000)).isFalse();
  }

  @Test
  void aSampleThatIsLowByChanceIsNoSuchGap() {
    Estimate unlucky = Estimate.of(DoubleStream.generate(() -> 65).limit(102).toArray());

    assertThat(unlucky.isSurelyFarBelow(10_000)).isFalse();
  }

  private static double[] sample(int objects, int weight, Random random) {
    return IntStream.range(0, objects)
        .filter(i -> random.nextInt(weight) == 0)
        .mapToDouble(i -> weight)
        .toArray();
  }
}
