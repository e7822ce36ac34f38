package io.leakchaser.tracker.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockTest {
  private static final long SECOND = 1_000_000_000;

  private long nanos;
  private final Clock clock = new Clock(() -> nanos);

  @Test
  void loadingANewClassIsNoWorkAndTheClockNeverGoesBack() {
    Clock ours = new Clock();
    StartUp startUp = new StartUp(ours);
    long[] sampled = ours.sharedWithLibrary();
    sampled[0] = 1_000_000;
    assertThat(ours.now().work()).isEqualTo(1_000_000);

    // The sample that stands for the class comes later, and the second name is a generator's.
    startUp.classLoaded("app/Script1", false, 50_000);
    startUp.classLoaded("app/Script2", false, 50_000);
    assertThat(ours.now().work()).isEqualTo(1_000_000);
    sampled[0] += 300_000;
    assertThat(ours.now().work()).isEqualTo(1_200_000);
  }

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
