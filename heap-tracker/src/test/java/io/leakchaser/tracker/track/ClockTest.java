package io.leakchaser.tracker.track;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a rise that is read at once,     300,   0, 300",
    "a fall that is read at once,      60,   0,  60",
    "no change that is read late,     300, 200, 100",
    "the same with too few samples,   300, 140, 100",
    "a rise that is read late,        400, 100, 250",
    "a fall that is read late,         90,  80,  90"
  })
  void objectsMadeSinceACollectionAreNoRiseOfTheHeap(
      String name, long used, long allocatedSince, long level) {
    Clock clock = new Clock();
    clock.collectionEnded(100, 0);

    clock.collectionEnded(used, allocatedSince);

    assertThat(clock.heapAfterCollection()).isEqualTo(level);
  }
}
