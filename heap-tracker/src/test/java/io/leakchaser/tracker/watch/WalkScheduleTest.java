package io.leakchaser.tracker.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.live.ThreadStates;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.live.Warnings;
import io.leakchaser.tracker.verdict.Moment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a busy program with no suspect is walked, if each walk takes a second of work. */
class WalkScheduleTest {
  private static final int HOUR = 3_600;

  private final Tracker tracker =
      new Tracker(new ThreadStates(), new Warnings(), armed -> {}, 1 << 20, true);
  private final Watches watches = new Watches(tracker.clock(), 1);
  private final WalkSchedule schedule =
      new WalkSchedule(
          tracker.ledger(), new HeapLevel(tracker.clock(), watches), watches, () -> 0, 30);

  @Test
  void aSecondWalkFollowsTheFirstAndLaterOnesKeepToTheirShare() {
    assertThat(secondsOfWalks(1_200, true)).containsExactly(10, 40, 540, 1_040);
  }

  @Test
  void walksComeSoonerWhileNoCollectionClearsTheSamples() {
    assertThat(secondsOfWalks(HOUR, false))
        .startsWith(10, 40, 70, 100)
        .hasSizeLessThanOrEqualTo(4 + HOUR * 6 / 1_000);
  }

  @Test
  void aProgramThatWasIdleIsNotWalkedForHavingHadNoCollection() {
    secondsOfWalks(40, true);
    for (int second = 41; second < 120; second++) {
      Moment last = moment(40);
      assertThat(schedule.isDue(new Moment(last.transactions(), last.work(), second), false))
          .isFalse();
    }

    assertThat(schedule.isDue(moment(121), false)).isFalse();
  }

  @Test
  void aWalkThatLostItsMemoryIsSoonFollowedByAShortOne() {
    secondsOfWalks(40, true);
    schedule.setRetrying(true);

    assertThat(schedule.isDue(moment(59), true)).isFalse();
    assertThat(schedule.isDue(moment(60), true)).isTrue();
    assertThat(schedule.effort()).isEqualTo(Effort.GLANCE);
  }

  private List<Integer> secondsOfWalks(int duration, boolean collectionsClear) {
    List<Integer> walks = new ArrayList<>();
    for (int second = 1; second <= duration; second++) {
      if (collectionsClear) {
        tracker.ledger().sweepYoung();
      }
      Moment now = moment(second);
      if (schedule.isDue(now, true)) {
        schedule.walked(now, 1);
        walks.add(second);
      }
    }
    return walks;
  }

  private static Moment moment(int second) {
    return new Moment(100L * second, 1e6f * second, second);
  }
}
