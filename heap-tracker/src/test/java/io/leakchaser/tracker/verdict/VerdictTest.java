package io.leakchaser.tracker.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.run.Timeline;
import io.leakchaser.tracker.verdict.Evidence.Anchorage;
import io.leakchaser.tracker.verdict.Evidence.Occasion;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.Measurement;
import io.leakchaser.tracker.watch.Rise;
import io.leakchaser.tracker.watch.Trend;
import io.leakchaser.tracker.watch.Watches;
import io.leakchaser.tracker.watch.Witnesses;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generated histories of one holder, measured at uneven moments and judged after each. */
class VerdictTest {
  private static final int SEEDS = 20;
  private static final String HOLDER = "app.Audit.recent";
  private static final long MAX_HEAP = 1L << 30;
  private static final double PATIENCE = 600;

  /** A service with 100 transactions a second, whose holder has a count for each second. */
  private static final class Service {
    final Random random;
    final Watches watches;
    final List<Measurement> heap = new ArrayList<>();
    long bytesEach = 100;
    long otherHeap = 50 << 20;
    Bound bound;
    Anchorage anchorage = Anchorage.LASTING;
    Occasion occasion = Occasion.UNASKED;
    int transactionsPerSecond = 100;
    int owners = 1;
    long largest;
    String pool = "heap";
    double clearedShare;
    double shareMet = 1;
    int container;
    Reference<Object> member;
    Moment walkBegan;
    double seconds;
    Verdict verdict;

    Service(long seed) {
      random = new Random(new SplittableRandom(seed).nextLong());
      seconds = 5 + random.nextInt(20);
      // With little memory, a history is short.
      watches = new Watches(seed % 2 == 0 ? 4_000 : 1 << 20);
    }

    /** Runs until the verdict changes between note and finding, or the time is up. */
    Service run(double until, DoubleUnaryOperator count) {
      boolean wasFinding = isFinding();
      while (seconds < until && wasFinding == isFinding()) {
        seconds += (0.5 + random.nextDouble()) * Math.max(2, seconds / 60);
        measure(Math.round(count.applyAsDouble(seconds)));
      }
      return this;
    }

    boolean isFinding() {
      return verdict != null && verdict.isFinding();
    }

    void measure(long count) {
      measure(new Moment((long) (transactionsPerSecond * seconds), 1e6 * seconds, seconds), count);
    }

    Reading reading(long count) {
      long met = Math.round(shareMet * count);
      Reading.Weak weak =
          clearedShare == 0
              ? Reading.Weak.NONE
              : new Reading.Weak(met, Math.round(clearedShare * met), false, List.of());
      return new Reading(
          count,
          owners,
          owners == 1 ? 0 : Math.max(largest, count / owners),
          0,
          0,
          count * bytesEach,
          0,
          0,
          weak,
          Reading.Shape.PLAIN,
          List.of(),
          0,
          0);
    }

    void measure(Moment now, long count) {
      long bytes = count * bytesEach;
      Timeline times = new Timeline(now);
      if (walkBegan != null) {
        times.beganAt(walkBegan);
      }
      watches.record(times, Map.of(HOLDER, reading(count)), Watches.Sight.ALL);
      if (member != null) {
        watches
            .get(HOLDER)
            .callWitnesses(
                new Witnesses.Call(now.seconds(), container, List.of(member), member::equals));
      }
      heap.add(new Measurement(now, Reading.of(otherHeap + bytes, otherHeap + bytes, 0)));
      Pile pile =
          new Pile(
              HOLDER,
              Pile.Nature.PLAIN,
              "app.Session",
              count,
              new Pile.Size(HOLDER, bytes, 0, false),
              Pile.Place.UNKNOWN,
              bound,
              Pile.Marked.none());
      Evidence.Growth growth = Evidence.Growth.of(watches, HOLDER);
      verdict =
          Verdict.of(
              new Evidence(
                  new Evidence.Holder(
                      Evidence.Claim.GROWTH,
                      pile,
                      bytes,
                      anchorage,
                      Evidence.Makers.JUDGED,
                      Evidence.Usage.UNKNOWN),
                  growth,
                  new Level(
                      pool, MAX_HEAP, otherHeap + bytes >= Level.NEARLY_FULL * MAX_HEAP, heap),
                  new Evidence.Circumstances(occasion, now, PATIENCE, false)));
      List<Measurement> history = growth.history();
      watches
          .get(HOLDER)
          .setReported(
              !isFinding()
                  ? null
                  : growth.rise() != null
                      ? growth.rise()
                      : Rise.between(history.get(0), history.get(history.size() - 1)));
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
  void whatIsFilledAtTheStartIsNeverAnnouncedEvenIfLittleElseIsAllocated() {
    Service service = new Service(1);
    for (double second = 0.5; second < 2 * PATIENCE; second *= 1.2) {
      long count = Math.round(1e5 * Math.min(second, 3));
      service.measure(new Moment(0, 1e3 * count + 1e4 * second, second), count);

      assertThat(service.isFinding()).as("at %.0f s", second).isFalse();
    }
  }

  @Test
  void aLateLeakInALargeMapIsAnnounced() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Service service = new Service(seed);
      service.transactionsPerSecond = 0;
      service.seconds = 0.1;
      service.measure(20_000);

      assertThat(service.run(2_100, t -> 300_000 + 20 * Math.max(0, t - 1_350)).isFinding())
          .as("seed %d", seed)
          .isTrue();
    }
  }

  @Test
  void aFewKilobytesAreNeverAnnounced() {
    isNeverAnnounced((random, t) -> t / 60);
  }

  @Test
  void manyOwnersAreAnnouncedOnlyOnceEachHasGainedMoreThanAFew() {
    Service service = new Service(1);
    service.owners = 500;

    assertThat(service.run(1_000, t -> 5 * t).verdict.rule()).isEqualTo(Rule.SMALL);
    assertThat(service.run(1_500, t -> 5 * t).isFinding()).isTrue();
  }

  @Test
  void whatComesAndGoesWithItsOwnersIsNoLeakThoughTheyPeakedHalfway() {
    Service service = new Service(1);
    for (int i = 1; i <= 21; i++) {
      service.occasion = i == 21 ? Occasion.EXIT : Occasion.UNASKED;
      service.seconds++;
      service.owners = i == 11 ? 215 : 10 * i;
      service.measure(100L * service.owners);
    }
    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"a pool that has filled, 329, 336, false", "a leak, 9700, 10000, true"})
  void aWalkThatLastedUntilTheEndMakesNoTrend(String name, int walked, int end, boolean leaks) {
    Service service = new Service(1);
    service.measure(new Moment(35, 1e6, 0.1), 38);
    service.walkBegan = new Moment(8_500, 9e6, 0.7);
    service.measure(new Moment(10_000, 1e7, 0.8), walked);
    service.walkBegan = null;
    service.occasion = Occasion.EXIT;
    service.measure(new Moment(10_000, 1e7, 0.9), end);

    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isEqualTo(leaks);
  }

  @ParameterizedTest
  @CsvSource({"a pool that takes a fourth chunk, 4, false", "arrays that get longer, 3, true"})
  void moreDataIsARiseOnlyIfEachOwnerHasMore(String name, int ownersAtLast, boolean rises) {
    List<Measurement> history = List.of(chunks(0, 0), chunks(3, 3), chunks(4, ownersAtLast));

    assertThat(Trend.rise(history) != null).isEqualTo(rises);
  }

  private static Reading ofArrays(int entries, int owners, int arrays, long bytes) {
    return new Reading(
        entries,
        owners,
        0,
        bytes,
        arrays,
        bytes,
        0,
        0,
        Reading.Weak.NONE,
        Reading.Shape.PLAIN,
        List.of(),
        0,
        0);
  }

  private static Measurement chunks(long chunks, int owners) {
    long bytes = chunks << 22;
    return new Measurement(
        new Moment(0, 1e5 + bytes, 0.1 * (1 + chunks)), ofArrays(0, owners, owners, bytes));
  }

  @ParameterizedTest
  @CsvSource({"250, false", "2000, true"})
  void theLargestOwnerOfALevelRowIsALeakOnlyIfItStandsOut(int gain, boolean leaks) {
    Service service = new Service(1);
    service.owners = 4;
    service.bytesEach = 1_000;
    service.occasion = Occasion.EXIT;
    for (int i = 0; i <= 10; i++) {
      service.seconds++;
      service.largest = 1_000L + gain * i / 10;
      service.measure(4_000);
    }
    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isEqualTo(leaks);
  }

  @ParameterizedTest
  @CsvSource({"0.01, 2, false", "0.6, 2, true", "0.6, 1, false"})
  void clearedEntriesAreALeakOnlyIfManyHaveOutlastedAdditions(
      double share, int counts, boolean leaks) {
    Service service = new Service(1).run(120, t -> 100 * t);
    service.clearedShare = share;
    for (int i = 0; i < counts; i++) {
      service.run(service.seconds + 0.1, t -> 100 * t);
    }
    service.clearedShare = 0.9;
    service.occasion = Occasion.EXIT;
    assertThat(service.run(service.seconds + 0.1, t -> 100 * t).isFinding()).isEqualTo(leaks);
  }

  @Test
  void clearedEntriesAreALeakThoughOneWalkMetOnlyHalfOfThem() {
    Service service = new Service(1);
    service.clearedShare = 0.9;
    for (int i = 1; i <= 8; i++) {
      service.occasion = i == 8 ? Occasion.EXIT : Occasion.UNASKED;
      service.shareMet = i == 7 ? 0.5 : 1;
      service.seconds++;
      service.measure(1_000L * i);
    }
    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isTrue();
  }

  /** Each letter is a container, and each digit a set of members, none of which is collected. */
  @ParameterizedTest
  @CsvSource({
    "a list that is copied to add,         a1 b1 c1 d1 e1, true",
    "a table that is loaded again,         a1 a1 b2 c3 c3, false",
    "the same with more counts of a load,  a1 a1 a1 a1 b2 c3 d4 d4, false",
    "a table that is larger at each load,  a1 b2 c3 d4 e5 f6 g7, true",
    "a leak that began again,              a1 b2 b2 b2 b2, true"
  })
  void countsOfAReloadedTableMayRiseByChance(String name, String counts, boolean leaks) {
    Service service = new Service(1);
    Map<Character, Reference<Object>> members = new HashMap<>();
    String[] points = counts.split(" ", -1);
    for (int i = 0; i < points.length; i++) {
      service.occasion = i == points.length - 1 ? Occasion.EXIT : Occasion.UNASKED;
      service.container = points[i].charAt(0);
      service.member = members.computeIfAbsent(points[i].charAt(1), WeakReference::new);
      service.seconds = 1 + i;
      service.measure(1_000L * (1 + i));
    }
    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isEqualTo(leaks);
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aTableThatIsAlwaysLoadedToOneSizeIsNoLeakWhereverCountsFindIt(boolean isANewContainer) {
    for (int seed = 0; seed < 100 * SEEDS; seed++) {
      Service service = new Service(seed);
      for (int i = 1; i <= 12; i++) {
        service.container = isANewContainer ? i : 1;
        countNewMembers(service, Math.min(70_000, 1 + service.random.nextInt(100_000)));
      }
      assertThat(service.isFinding()).as("seed %d", seed).isFalse();
    }
  }

  @Test
  void aBacklogThatGrowsUnevenlyIsALeakThoughItsMembersChange() {
    Service service = new Service(1);
    for (int i = 1; i <= 24; i++) {
      countNewMembers(service, 1_000L * i + 1_500L * (i % 2));
    }
    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isTrue();
  }

  private static void countNewMembers(Service service, long count) {
    if (service.member != null) {
      service.member.clear();
    }
    service.member = new WeakReference<>(service);
    service.occasion = Occasion.ASKED;
    service.seconds++;
    service.measure(count);
  }

  @Test
  void aNearlyFullHeapIsBlamedAtOnceOnWhatFilledIt() {
    Service service = new Service(1);
    service.seconds = 0;
    service.run(60, t -> 300_000 * t);
    assertThat(service.verdict.rule()).isEqualTo(Rule.FILLS_THE_POOL);
    assertThat(service.verdict.evidence().pool().used()).isLessThan(MAX_HEAP);
  }

  @Test
  void aLargeHolderThatIsLevelIsNotBlamedForANearlyFullHeap() {
    assertThat(new Service(1).run(600, t -> 9_000_000).verdict.rule()).isEqualTo(Rule.LEVEL);
  }

  @ParameterizedTest
  @CsvSource({
    "a loop that leaks,                  32:32 20000:20000, true",
    "a cache that has filled meanwhile,  32:32 20000:1000, false",
    "one for each transaction,           0:0 20000:20000, true",
    "the same with a first count that came late, 1000:1000 1000:1000, true",
    "a table at a first count that came late, 1000:990 1000:990, false",
    "a table that was set up once,       0:0 20000:10000, false",
    "a leak that is counted once more at exit, 35:35 766:766 20000:20000 20000:20000, true",
    "the same where a sample is a little off, 32:8 321:80 8005:2017 8005:2000, true",
    "what one health probe sets up,      0:0 1:100 2:200, false",
    "a pool that fills after a long start, 1:0 15000:180 15500:278 18500:339, false",
    "waiting threads that come and go, 1:2 15800:31 17300:31 17900:18 18300:31 18900:29 19600:30 19700:31, false"
  })
  void aShortRunIsJudgedAtItsExit(String name, String counts, boolean leaks) {
    assertShortRun(new Service(1), counts, leaks);
  }

  @ParameterizedTest
  @CsvSource({
    "the next is nearly due,       0:0 30000:3 80100:9 90000:9, true",
    "one count just missed one,    0:0 900:1 20000:2 90000:9, true",
    "a pool that has filled,       0:0 30000:4 70000:9 90000:9, false",
    "a pool of very few,           0:0 30000:2 65000:4 90000:4, false"
  })
  void aFewLargeObjectsMayBeCountedAtAnyPointBetweenTwo(String name, String counts, boolean leaks) {
    Service service = new Service(1);
    service.bytesEach = 20 << 20;
    assertShortRun(service, counts, leaks);
  }

  private static void assertShortRun(Service service, String counts, boolean leaks) {
    String[] points = counts.split(" ", -1);
    for (int i = 0; i < points.length; i++) {
      long transactions = Long.parseLong(points[i].split(":", -1)[0]);
      service.occasion = i == points.length - 1 ? Occasion.EXIT : Occasion.UNASKED;
      service.measure(
          new Moment(transactions, 1e3 * (1 + transactions), 0.1 * (1 + i)),
          Long.parseLong(points[i].split(":", -1)[1]));
    }

    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isEqualTo(leaks);
  }

  @ParameterizedTest
  @CsvSource({
    "a scheduled job,                     0 400 800 1200 1600 2000, true",
    "a cache that the JIT helps to fill,  0 600 1000 1350 1700 2000, false"
  })
  void aShortRunThatSpeedsUpIsJudgedByTheClockOnlyForAnEvenPace(
      String name, String counts, boolean leaks) {
    Service service = new Service(1);
    String[] points = counts.split(" ", -1);
    for (int second = 0; second < points.length; second++) {
      long transactions = 100L * second * second * second;
      service.occasion = second == points.length - 1 ? Occasion.EXIT : Occasion.UNASKED;
      service.measure(
          new Moment(transactions, 1e3 * (1 + transactions), second),
          Long.parseLong(points[second]));
    }

    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isEqualTo(leaks);
  }

  @ParameterizedTest
  @CsvSource({
    "one for each run of a job,         0 35 101 205 310 384 587 643, 0 35 101 205 310 384 587 643, true",
    "a cache that a job fills ever more slowly, 0 35 101 205 310 384 587 643, 0 35 98 190 270 315 400 415, false",
    "a table that a start-up's tasks filled, 0 35 101 205 310 310 310 310, 0 35 101 205 310 310 310 310, false",
    "requests that end before a job does, 0 0 67 472 1300 2100 6000 6000, 0 0 67 472 1300 2100 6000 6000, true"
  })
  void aRowInStepWithOneTypeOfTransactionRisesWhateverTheOthersDo(
      String name, String jobs, String counts, boolean leaks) {
    long[] all = {0, 35, 179, 640, 1591, 2417, 6512, 6620};
    double[] seconds = {0.63, 1.25, 1.51, 1.75, 2.0, 2.16, 2.57, 2.67};
    Service service = new Service(1);
    for (int i = 0; i < all.length; i++) {
      long ofTheJob = Long.parseLong(jobs.split(" ", -1)[i]);
      service.occasion = i == all.length - 1 ? Occasion.EXIT : Occasion.UNASKED;
      service.measure(
          new Moment(
              all[i], 1e3 * (1 + all[i]), seconds[i], new long[] {ofTheJob, all[i] - ofTheJob}),
          Long.parseLong(counts.split(" ", -1)[i]));
    }

    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isEqualTo(leaks);
  }

  @ParameterizedTest
  @CsvSource({"3600057, true", "1800000, false"})
  void aRunMayEndDuringItsFirstWalk(long count, boolean leaks) {
    Service service = new Service(1);
    service.walkBegan = new Moment(25_764, 3e6, 1.2);
    service.measure(new Moment(3_600_000, 380e6, 3.9), count);
    service.walkBegan = null;
    service.occasion = Occasion.EXIT;
    service.measure(new Moment(3_600_000, 380e6, 4.2), count + 138);

    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isEqualTo(leaks);
  }

  @ParameterizedTest
  @CsvSource({"true, true", "false, false"})
  void oneArrayMayRestBetweenEnlargementsButACacheOfArraysHasLevelledOff(
      boolean isOneArray, boolean rises) {
    List<Measurement> history = new ArrayList<>();
    for (int second : new int[] {1, 2, 4, 7, 12, 19, 28, 35, 41, 44, 79, 84}) {
      long bytes = 850_000L * Math.min(second, 44);
      int arrays = isOneArray ? 1 : (int) (bytes / 1_500);
      history.add(
          new Measurement(new Moment(0, 4e6 * second, second), ofArrays(arrays, 1, arrays, bytes)));
    }

    assertThat(Trend.rise(history) != null).isEqualTo(rises);
  }

  @Test
  void theFirstOfAFewLargeObjectsMayComeEarly() {
    Service service = new Service(1);
    service.bytesEach = 1 << 20;
    service.measure(new Moment(1_444, 1e6, 0.1), 0);
    service.measure(new Moment(5_465, 4e6, 0.2), 1);
    service.occasion = Occasion.EXIT;
    service.measure(new Moment(120_000, 90e6, 0.4), 20);

    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isTrue();
  }

  @Test
  void aPoolThatFillsInStepWithTheAllocationOfAWarmUpIsANote() {
    Service service = new Service(1);
    for (int step = 1; step <= 8; step++) {
      service.occasion = step == 8 ? Occasion.EXIT : Occasion.UNASKED;
      service.measure(new Moment(100L << step, 1e6 * step, 0.05 * step * step), 1_000L * step);
    }
    assertThat(service.isFinding()).as("%s", service.verdict.rule()).isFalse();
  }

  @Test
  void aGrowingHolderIsFirstANoteThatSaysSo() {
    assertThat(new Service(1).run(120, t -> 100 * t).verdict.reason()).contains("being watched");
  }

  @Test
  void aCheckThatWasAskedForJudgesAtOnce() {
    Service service = new Service(1).run(120, t -> 100 * t);
    service.occasion = Occasion.ASKED;
    assertThat(service.run(130, t -> 100 * t).verdict.rule()).isEqualTo(Rule.ROSE_FOR_LONG_ENOUGH);
  }

  @Test
  void aLeakTestHasNoFloorOnSize() {
    assertThat(leakTest(eighths -> 12 * eighths).isFinding()).isTrue();
    assertThat(leakTest(eighths -> 96).isFinding()).isFalse();
    assertThat(leakTest(eighths -> 100 - 1_600 * Math.pow(0.4, eighths)).isFinding()).isFalse();
  }

  /** A test that comes late in a long run, and is measured from its middle on. */
  private static Verdict leakTest(DoubleUnaryOperator countAfterEighths) {
    Service service = new Service(1);
    service.bytesEach = 16;
    for (int eighths = 4; eighths <= 8; eighths++) {
      service.seconds = 1_000 + eighths;
      if (eighths == 8) {
        service.occasion = Occasion.LEAK_TEST;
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

  @ParameterizedTest
  @CsvSource({"0, REPORTED", "600, WITHDRAWN"})
  void onlyItsOwnRequestsShowThatARequestsLeakHasStopped(long laterEachMinute, Rule expected) {
    Service service = new Service(1);
    long requests = 0;
    for (int minute = 1; minute <= 60 && !is(service, Rule.WITHDRAWN); minute++) {
      requests += minute <= 20 ? 600 : laterEachMinute;
      long jobs = 600L * minute;
      service.measure(
          new Moment(requests + jobs, 1e6 * minute, 60 * minute, new long[] {jobs, requests}),
          600L * Math.min(minute, 20));
    }

    assertThat(service.verdict.rule()).isEqualTo(expected);
  }

  private static boolean is(Service service, Rule rule) {
    return service.verdict != null && service.verdict.rule() == rule;
  }

  @Test
  void aFindingStaysWhileTheServiceIsIdle() {
    Service service = new Service(1).run(900, t -> 10 * t);
    Moment last = service.verdict.evidence().circumstances().now();
    long count = service.verdict.pile().count();

    for (int minute = 1; minute <= 60; minute++) {
      service.measure(
          new Moment(last.transactions(), last.work(), last.seconds() + 60 * minute), count);
    }

    assertThat(service.verdict.rule()).isEqualTo(Rule.REPORTED);
  }

  @Test
  void aBoundExcusesGrowthUntilItIsBroken() {
    Service service = new Service(1);
    service.bound = new Bound(Bound.Kind.ENTRIES, 20_000);
    assertThat(service.run(1_500, t -> 10 * t).verdict.reason()).contains("of at most 20,000");
    assertThat(service.run(3_000, t -> 10 * t).verdict.isFinding()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"direct, BOUNDED", "heap, FILLS_THE_POOL"})
  void aFullRingIsNotBlamedForAPoolThatCountsItsGarbage(String pool, Rule rule) {
    Service service = new Service(1);
    service.pool = pool;
    service.bound = new Bound(Bound.Kind.FIXED_TABLE, 40);
    service.bytesEach = MAX_HEAP / 64;
    service.otherHeap = MAX_HEAP / 4;

    for (int count = 10; count <= 40; count += 10) {
      service.seconds++;
      service.measure(count);
    }

    assertThat(service.verdict.rule()).isEqualTo(rule);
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
    assertThat(service.run(2_000, t -> 5_000 * t).verdict.rule()).isEqualTo(Rule.FILLS_THE_POOL);
  }
}
