package io.leakchaser.tracker.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockTest {
  private static final long SECOND = 1_000_000_000;

  private long nanos;
  private final Clock clock = new Clock(() -> nanos);

  @Test
  void aMinuteInWhichTheProcessWasStoppedDoesNotCount() {
    for (long step : new long[] {SECOND, SECOND, 60 * SECOND, SECOND}) {
      nanos += step;
      clock.tick();
    }

    assertThat(clock.seconds()).isEqualTo(5);
  }

  @Test
  void theStartUpIsLeftOutOfAllMomentsOrOfNone() {
    clock.allocated(1_000);
    clock.leaveOutWorkUntil(clock.work());
    clock.allocated(1_000);
    double before = clock.now().work();

    clock.leaveOutWorkUntil(clock.work());

    assertThat(clock.now().work()).isEqualTo(before).isEqualTo(clock.work() / 2.0);
  }
}
