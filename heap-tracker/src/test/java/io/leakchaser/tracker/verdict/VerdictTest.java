package io.leakchaser.tracker.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Evidence.Anchorage;
import io.leakchaser.tracker.verdict.Evidence.Occasion;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

/** Generated histories of one holder, measured at uneven moments and judged after each. */
class VerdictTest {
  private static final int SEEDS = 20;
  private static final long MAX_HEAP = 1L << 30;
  private static final double PATIENCE = 600;

  /** A service with 100 transactions a second, whose holder has a count for each second. */
  private static final class Service {
    final Random random;
    final List<Measurement> history = new ArrayList<>();
    final List<Measurement> heap = new ArrayList<>();
    long bytesEach = 100;
    long otherHeap = 50 << 20;
    Bound bound;
    Births births = Births.only(Births.Pattern.TOO_FEW, Moment.START);
    Anchorage anchorage = Anchorage.LASTING;
    Occasion occasion = Occasion.UNASKED;
    int transactionsPerSecond = 100;
    Measurement reportedSince;
    double seconds;
    Verdict verdict;

    Service(long seed) {
      random = new Random(new SplittableRandom(seed).nextLong());
      seconds = 5 + random.nextInt(20);
    }

    /** Runs until the verdict changes between note and finding, or the time is up. */
    Service run(double until, DoubleUnaryOperator count) {
      boolean wasFinding = reportedSince != null;
      while (seconds < until && wasFinding == (reportedSince != null)) {
        seconds += (0.5 + random.nextDouble()) * Math.max(2, seconds / 60);
        measure(Math.round(count.applyAsDouble(seconds)));
      }
      return this;
    }

    void measure(long count) {
      Moment now =
          new Moment(
              (long) (transactionsPerSecond * seconds), (float) (1e6 * seconds), (float) seconds);
      history.add(new Measurement(now, count));
      heap.add(new Measurement(now, otherHeap + count * bytesEach));
      Evidence.Growth growth = Evidence.Growth.of(births, history, false, reportedSince);
      verdict =
          Verdict.of(
              new Evidence(
                  new Evidence.Holder(
                      Evidence.Claim.GROWTH,
                      count,
                      count * bytesEach,
                      false,
                      bound,
                      anchorage,
                      false,
                      null,
                      Finding.UNKNOWN),
                  growth,
                  new Evidence.Circumstances(occasion, now, PATIENCE, false, MAX_HEAP, heap)));
      reportedSince =
          !verdict.isFinding()
              ? null
              : reportedSince != null
                  ? reportedSince
                  : growth.rise() == null ? history.get(0) : growth.rise().from();
    }
  }

  private static void isAnnouncedBetween(
      double earliest, double latest, BiFunction<Random, Double, Double> count) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Service service = new Service(seed);
      service.run(latest, seconds -> count.apply(service.random, seconds));
      assertThat(service.verdict.isFinding()).as("seed %d: %s", seed, service.verdict).isTrue();
      assertThat(service.seconds).as("seed %d", seed).isGreaterThanOrEqualTo(earliest);
    }
  }

  private static void isNeverAnnounced(BiFunction<Random, Double, Double> count) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Service service = new Service(seed);
      service.run(3_600, seconds -> count.apply(service.random, seconds));
      assertThat(service.verdict.isFinding())
          .as("seed %d at %.0f s", seed, service.seconds)
          .isFalse();
    }
  }

  @Test
  void aSteadyLeakIsAnnouncedAfterTenMinutes() {
    isAnnouncedBetween(600, 700, (random, t) -> 10 * t + random.nextInt(20));
  }

  @Test
  void aLeakThatBeginsLateIsAnnouncedTenMinutesLater() {
    isAnnouncedBetween(3_500, 3_900, (random, t) -> 500 + 10 * Math.max(0, t - 3_000));
  }

  @Test
  void aLeakThatSpeedsUpIsAnnounced() {
    isAnnouncedBetween(600, 700, (random, t) -> t * t / 10);
  }

  @Test
  void aLeakInBatchesIsAnnounced() {
    isAnnouncedBetween(600, 900, (random, t) -> 1_000 * Math.floor(t / 60));
  }

  @Test
  void aLeakUnderASawToothIsAnnounced() {
    isAnnouncedBetween(600, 1_500, (random, t) -> 10 * t + 50 * (t % 60));
  }

  @Test
  void aTenthOfTheHeapIsAnnouncedAfterAMinute() {
    isAnnouncedBetween(60, 110, (random, t) -> 20_000 * t);
  }

  @Test
  void aLevelHolderIsNeverAnnounced() {
    isNeverAnnounced((random, t) -> 5_000.0 + random.nextInt(1_000));
  }

  @Test
  void aSawToothIsNeverAnnounced() {
    isNeverAnnounced((random, t) -> 100 * (t % 300));
  }

  @Test
  void aCacheThatFillsInFiveMinutesIsNeverAnnounced() {
    isNeverAnnounced((random, t) -> 100 * Math.min(t, 300));
  }

  @Test
  void aCacheThatFillsEverMoreSlowlyIsNeverAnnounced() {
    isNeverAnnounced((random, t) -> 100_000 * (1 - Math.exp(-t / 300)));
  }

  @Test
  void aFewKilobytesAreNeverAnnounced() {
    isNeverAnnounced((random, t) -> t / 60);
  }

  @Test
  void aNearlyFullHeapIsBlamedAtOnceOnWhatFilledIt() {
    Service service = new Service(1);
    service.seconds = 0;
    service.run(60, t -> 300_000 * t);
    assertThat(service.verdict.rule()).isEqualTo(Rule.FILLS_THE_HEAP);
    assertThat(service.heap.get(service.heap.size() - 1).count()).isLessThan(MAX_HEAP);
  }

  @Test
  void aHeapThatIsNearlyFullAtTheFirstLookIsBlamedOnSteadyBirths() {
    for (Births.Pattern pattern : Births.Pattern.values()) {
      Service service = new Service(1);
      service.births = Births.only(pattern, Moment.START);
      service.heap.add(new Measurement(Moment.START, 0));
      service.measure(9_000_000);
      assertThat(service.verdict.isFinding())
          .as("%s", pattern)
          .isEqualTo(pattern == Births.Pattern.STEADY);
    }
  }

  @Test
  void aGrowingHolderIsFirstANoteThatSaysSo() {
    assertThat(new Service(1).run(120, t -> 100 * t).verdict.reason()).contains("being watched");
  }

  @Test
  void aCheckThatWasAskedForJudgesAtOnce() {
    Service service = new Service(1).run(120, t -> 100 * t);
    service.occasion = Occasion.ASKED;
    assertThat(service.run(130, t -> 100 * t).verdict.rule()).isEqualTo(Rule.MEASURED_RISE);
  }

  @Test
  void aLeakTestGoesByItsMeasurementsWhateverTheBirthsSuggest() {
    for (Births.Pattern pattern : Births.Pattern.values()) {
      assertThat(leakTest(pattern, eighths -> 12 * eighths).isFinding()).as("%s", pattern).isTrue();
      assertThat(leakTest(pattern, eighths -> 96).isFinding()).as("%s", pattern).isFalse();
    }
    assertThat(
            leakTest(Births.Pattern.THINNING_OUT, eighths -> 50 * Math.sqrt(eighths)).isFinding())
        .isFalse();
  }

  /** A test that comes late in a long run, and is measured from its middle on. */
  private static Verdict leakTest(Births.Pattern pattern, DoubleUnaryOperator countAfterEighths) {
    Service service = new Service(1);
    service.bytesEach = 16;
    for (int eighths = 4; eighths <= 8; eighths++) {
      service.seconds = 1_000 + eighths;
      if (eighths == 8) {
        service.occasion = Occasion.LEAK_TEST;
        service.births = Births.only(pattern, new Moment(100_000, 1e9f, 1_000));
      }
      service.measure(Math.round(countAfterEighths.applyAsDouble(eighths)));
    }
    return service.verdict;
  }

  @Test
  void aFindingIsWithdrawnOnlyWhenItsHolderHasStopped() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Service service = new Service(seed).run(900, t -> 10 * t);
      assertThat(service.run(2_000, t -> 10 * t).verdict.rule()).isEqualTo(Rule.REPORTED);
      double stopped = service.seconds;
      assertThat(service.run(4_000, t -> 10 * stopped).verdict.rule())
          .as("seed %d", seed)
          .isEqualTo(Rule.WITHDRAWN);
    }
  }

  @Test
  void aFindingStaysWhileTheHeapIsNearlyFull() {
    Service service = new Service(1).run(200, t -> 100_000 * t);
    assertThat(service.run(2_000, t -> Math.min(9_000_000, 100_000 * t)).verdict.rule())
        .isEqualTo(Rule.REPORTED);
  }

  @Test
  void aFindingStaysWhileTheServiceIsIdle() {
    Service service = new Service(1).run(900, t -> 10 * t);
    Measurement last = service.history.get(service.history.size() - 1);
    List<Measurement> idle = new ArrayList<>(service.history);
    for (int minute = 1; minute <= 60; minute++) {
      idle.add(
          new Measurement(
              new Moment(
                  last.at().transactions(), last.at().work(), last.at().seconds() + 60 * minute),
              last.count()));
    }
    assertThat(Trend.hasStopped(idle, service.reportedSince.at(), last.count(), 60)).isFalse();
  }

  @Test
  void aBoundExcusesGrowthUntilItIsBroken() {
    Service service = new Service(1);
    service.bound = new Bound(Bound.Kind.ENTRIES, 20_000);
    assertThat(service.run(1_500, t -> 10 * t).verdict.reason()).contains("of at most 20,000");
    assertThat(service.run(3_000, t -> 10 * t).verdict.isFinding()).isTrue();
  }

  @Test
  void aBoundThatCouldNotFitExcusesNothing() {
    Service service = new Service(1);
    service.bound = new Bound(Bound.Kind.ENTRIES, 100_000_000);
    assertThat(service.run(900, t -> 10 * t).verdict.isFinding()).isTrue();
  }

  @Test
  void aBatchJobsWorkingDataIsANoteUntilTheHeapIsNearlyFull() {
    Service service = new Service(1);
    service.anchorage = Anchorage.MAIN_METHOD;
    service.transactionsPerSecond = 0;
    assertThat(service.run(1_000, t -> 5_000 * t).verdict.rule()).isEqualTo(Rule.WORKING_DATA);
    assertThat(service.run(2_000, t -> 5_000 * t).verdict.rule()).isEqualTo(Rule.FILLS_THE_HEAP);
  }
}
