package io.leakchaser.tracker.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BirthsTest {
  private static final int SEEDS = 100;

  private static long leaksAmong(Function<SyntheticRun, Births> scenario) {
    return IntStream.range(0, SEEDS)
        .mapToObj(SyntheticRun::new)
        .map(scenario)
        .filter(Births::areSteady)
        .count();
  }

  @Test
  void whatNeverDiesIsALeak() {
    assertThat(leaksAmong(run -> run.judge(run.those(birth -> true)))).isEqualTo(SEEDS);
  }

  @Test
  void aLeakOnOnePathIn200IsFoundOnceItHasLeftSomeDozensOfSamples() {
    assertThat(
            leaksAmong(
                run -> {
                  List<Integer> births = run.those(birth -> birth % 200 == 7);
                  return run.read(run.sample(births, Integer.MAX_VALUE));
                }))
        .isEqualTo(SEEDS);
  }

  @Test
  void aFewHeavySamplesDoNotHideARareLeakOfLargeObjects() {
    assertThat(
            leaksAmong(
                run -> {
                  List<Survivor> survivors = new ArrayList<>();
                  for (int birth : run.those(birth -> birth % 200 == 7)) {
                    for (int site = 0; site < 5; site++) {
                      double weight = run.random.nextInt(30) == 0 ? 1 : 0.01;
                      survivors.add(
                          new Survivor(
                              SyntheticRun.at(birth),
                              0,
                              birth,
                              weight,
                              24,
                              new Survivor.Origin(site, 0, birth, 1)));
                    }
                  }
                  return run.read(survivors);
                }))
        .isGreaterThanOrEqualTo(95);
  }

  @Test
  void aCacheThatIsFilledInBatchesTurnsOver() {
    assertThat(
            leaksAmong(
                run -> {
                  Map<Integer, Integer> cache = new HashMap<>();
                  int capacity = 1 + run.random.nextInt(run.transactions / 4);
                  run.those(birth -> true)
                      .forEach(birth -> cache.put(run.random.nextInt(capacity), birth / 200 * 200));
                  return run.judge(cache.values());
                }))
        .isZero();
  }

  @Test
  void aSparseRandomLeakIsFoundMostOfTheTime() {
    assertThat(leaksAmong(run -> run.judge(run.those(birth -> run.random.nextInt(50) == 0))))
        .isGreaterThanOrEqualTo(90);
  }

  @Test
  void aLeakAmongHealthyEntriesIsFoundWithItsShare() {
    for (int seed = 0; seed < SEEDS; seed++) {
      SyntheticRun run = new SyntheticRun(seed);
      List<Integer> births = run.those(birth -> birth % 10 == 0 || birth > 0.9 * run.transactions);
      Births growth = run.judge(births);
      assertThat(growth.pattern()).as("seed %d", seed).isEqualTo(Births.Pattern.STEADY);
      assertThat(growth.share() * births.size())
          .isBetween(0.075 * run.transactions, 0.125 * run.transactions);
    }
  }

  @Test
  void aQueueOfAnyLengthUpToTwoThirdsOfTheRunTurnsOver() {
    assertThat(
            leaksAmong(
                run -> {
                  int capacity = 1 + run.random.nextInt(2 * run.transactions / 3);
                  return run.judge(run.those(birth -> birth >= run.transactions - capacity));
                }))
        .isZero();
  }

  @Test
  void aCacheWithRandomEvictionTurnsOver() {
    assertThat(
            leaksAmong(
                run -> {
                  Map<Integer, Integer> cache = new HashMap<>();
                  int capacity = 1 + run.random.nextInt(run.transactions / 3);
                  run.those(birth -> true)
                      .forEach(birth -> cache.put(run.random.nextInt(capacity), birth));
                  return run.judge(cache.values());
                }))
        .isZero();
  }

  @Test
  void aCacheOfPopularKeysIsNoLeak() {
    assertThat(
            leaksAmong(
                run -> {
                  Map<Integer, Integer> cache = new LinkedHashMap<>(16, 0.75f, true);
                  int capacity = 50 + run.random.nextInt(run.transactions / 10);
                  for (int birth = 0; birth < run.transactions; birth++) {
                    cache.putIfAbsent((int) Math.pow(100_000, run.random.nextDouble()), birth);
                    if (cache.size() > capacity) {
                      cache.remove(cache.keySet().iterator().next());
                    }
                  }
                  return run.judge(cache.values());
                }))
        .isZero();
  }

  @Test
  void lazyInitialisationLevelsOff() {
    assertThat(
            leaksAmong(
                run -> {
                  Map<Integer, Integer> made = new HashMap<>();
                  int keys = 1 + run.random.nextInt(run.transactions / 3);
                  run.those(birth -> true)
                      .forEach(birth -> made.putIfAbsent(run.random.nextInt(keys), birth));
                  return run.judge(made.values());
                }))
        .isZero();
  }

  @Test
  void aCacheThatFilledAndTakesNoMoreLevelsOff() {
    assertThat(
            leaksAmong(
                run -> {
                  int capacity = 1 + run.random.nextInt(3 * run.transactions / 4);
                  return run.judge(run.those(birth -> birth < capacity));
                }))
        .isZero();
  }

  @Test
  void aRandomSampleOfTheWholeRunTurnsOver() {
    assertThat(
            leaksAmong(
                run -> {
                  Survivor[] reservoir = new Survivor[500 + run.random.nextInt(500)];
                  int entries = 0;
                  for (int birth = 0; birth < run.transactions; birth++) {
                    int slot = birth < reservoir.length ? birth : run.random.nextInt(birth + 1);
                    if (slot < reservoir.length) {
                      reservoir[slot] =
                          new Survivor(
                              SyntheticRun.at(birth),
                              0,
                              birth,
                              1,
                              24,
                              new Survivor.Origin(1, 0, entries++, 1));
                    }
                  }
                  return run.read(List.of(reservoir));
                }))
        .isZero();
  }

  @Test
  void aLateLeakIsSteadySinceAnEarlierLook() {
    for (int seed = 0; seed < SEEDS; seed++) {
      SyntheticRun run = new SyntheticRun(seed);
      int length = run.transactions / 5;
      Moment earlier = SyntheticRun.at(run.transactions - length / 2);
      Births births = run.judge(run.those(birth -> birth >= run.transactions - length), earlier);
      assertThat(births.areSteady()).as("seed %d", seed).isFalse();
      assertThat(births.late().since()).isEqualTo(earlier);
      assertThat(births.late().share()).isBetween(0.4, 0.6);
    }
  }

  @Test
  void oneLateTransactionHidesNothing() {
    // The start-up takes the first quarter of the work.
    List<Survivor> survivors =
        IntStream.range(250, 1_000)
            .mapToObj(
                i ->
                    new Survivor(
                        new Moment(i < 990 ? 0 : 1, i, i),
                        Survivor.UNOWNED,
                        0,
                        1,
                        24,
                        new Survivor.Origin(1, 250, i, 1)))
            .toList();
    assertThat(
            Births.of(
                    survivors,
                    new Progress(Moment.START, new Moment(1, 1_000, 1_000), List.of(1L), List.of()))
                .areSteady())
        .isTrue();
  }

  @Test
  void oneBurstOfOtherWorkHidesNothingButTwoPhasesAreNoLeak() {
    IntFunction<Births> withBurstOf =
        burst ->
            Births.of(
                IntStream.range(0, 1_000)
                    // The container is made well before its first element.
                    .filter(i -> i == 0 || i >= 90)
                    .mapToObj(
                        i ->
                            new Survivor(
                                new Moment(0, i < 990 ? i : i + burst, i),
                                Survivor.UNOWNED,
                                0,
                                1,
                                24,
                                new Survivor.Origin(1, 0, i, 1)))
                    .toList(),
                new Progress(
                    Moment.START, new Moment(0, 1_000 + burst, 1_000), List.of(), List.of()));
    assertThat(withBurstOf.apply(400).areSteady()).isTrue();
    assertThat(withBurstOf.apply(4_000).areSteady()).isFalse();
  }

  @Test
  void whatEachTypesFirstTransactionLeavesIsInitialisation() {
    SyntheticRun run = new SyntheticRun(1);
    List<Survivor> firsts =
        run.those(birth -> birth % 100 == 0).stream()
            .map(
                birth ->
                    new Survivor(
                        SyntheticRun.at(birth), 0, 0, 1, 24, new Survivor.Origin(1, 0, birth, 1)))
            .toList();
    assertThat(run.read(firsts).pattern()).isEqualTo(Births.Pattern.THINNING_OUT);
  }

  @Test
  void withNoTransactionStartUpIsNoLeakOnceTheProgramIdles() {
    List<Survivor> survivors =
        IntStream.range(0, 1_000)
            .mapToObj(
                i ->
                    new Survivor(
                        new Moment(0, i, i / 1000f),
                        Survivor.UNOWNED,
                        0,
                        1,
                        24,
                        new Survivor.Origin(1, 0, i, 1)))
            .toList();
    Function<Float, Births> after =
        seconds ->
            Births.of(
                survivors,
                new Progress(Moment.START, new Moment(0, 1_000, seconds), List.of(), List.of()));
    assertThat(after.apply(1f).areSteady()).isTrue();
    assertThat(after.apply(60f).areSteady()).isFalse();
  }
}
