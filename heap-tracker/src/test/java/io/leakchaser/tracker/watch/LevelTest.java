package io.leakchaser.tracker.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.run.Moment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LevelTest {
  @Test
  void memoryThatWasGivenBackDoesNotHideThePace() {
    assertThat(eachSecond(500, 510, 520, 530, 200).intakeSince(0)).isEqualTo(7.5);
    assertThat(eachSecond(500, 510, 200, 210, 220).intakeSince(0)).isEqualTo(7.5);
  }

  @Test
  void aRiseThatBeganBetweenTheLastTwoReadingsHasAPace() {
    assertThat(eachSecond(0, 500, 510).intakeSince(1.5)).isEqualTo(10);
  }

  @Test
  void aPoolThatTakesNothingHasNoPace() {
    assertThat(eachSecond(500, 500, 500).intakeSince(0)).isZero();
    assertThat(eachSecond(500).intakeSince(0)).isZero();
  }

  private static Level eachSecond(long... used) {
    return new Level(
        "malloc",
        1000,
        false,
        IntStream.range(0, used.length)
            .mapToObj(i -> new Measurement(new Moment(0, 0, i), Reading.of(used[i], used[i], 0)))
            .toList());
  }
}
