package io.leakchaser.tracker.track;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.regions.Regions;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.regions.TransactionType;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.run.Warnings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrackerTest {
  private final ThreadStates threads = new ThreadStates();
  private final Warnings warnings = new Warnings();
  private final List<Object> kept = new ArrayList<>();

  private Tracker tracker(long memory, boolean sampling) {
    threads.get().seed(1);
    Tracker tracker =
        new Tracker(threads, warnings, armed -> {}, memory, sampling, new SplittableRandom(1));
    tracker.gate().sampleByHooks();
    return tracker;
  }

  private void allocate(Tracker tracker, int site, int objects) {
    for (int i = 0; i < objects; i++) {
      Object object = new Object();
      kept.add(object);
      tracker.allocations().allocated(object, site);
    }
  }

  private static double estimate(Tracker tracker, int site) {
    return tracker.ledger().all().stream()
        .filter(record -> record.site().key() == site)
        .mapToDouble(Tracked::weight)
        .sum();
  }

  @Test
  void aRareSiteIsExactAndAHotOneIsEstimatedFromFewRecords() {
    Tracker tracker = tracker(32 << 20, true);
    allocate(tracker, 1, 1_000);
    allocate(tracker, 2, 500_000);
    assertThat(estimate(tracker, 1)).isEqualTo(1_000);
    assertThat(estimate(tracker, 2)).isBetween(475_000.0, 525_000.0);
    assertThat(tracker.ledger().size()).isLessThan(100_000);
  }

  @Test
  void atTheLimitTheBusiestSiteIsThinnedAndTheReportSaysSo() {
    Tracker tracker = tracker(2 << 20, true);
    Object region = tracker.regions().enterTransaction(threads.get(), "T#t", true, null);
    allocate(tracker, 1, 100);
    for (int batch = 0; batch < 200; batch++) {
      allocate(tracker, 2, 1_000);
      tracker.ledger().makeRoom(() -> false);
    }
    tracker.regions().exit(threads.get(), region);
    assertThat(tracker.ledger().size()).isLessThan(new MemoryBudget(2 << 20).records());
    assertThat(estimate(tracker, 1)).isEqualTo(100);
    assertThat(estimate(tracker, 2)).isBetween(150_000.0, 250_000.0);
    assertThat(tracker.ledger().lossesOfExactRecords()).isPositive();
    assertThat(warnings.all()).extracting(Warning::code).containsExactly(Ledger.MEMORY_LIMIT);
  }

  @Test
  void withSamplingOffOnlyASiteThatTheLimitHasThinnedMakesFewerRecords() {
    Tracker tracker = tracker(2 << 20, false);
    tracker.regions().enterTransaction(threads.get(), "T#t", false, null);
    for (int batch = 0; batch < 200; batch++) {
      allocate(tracker, 2, 1_000);
      tracker.ledger().makeRoom(() -> false);
    }
    int before = tracker.ledger().all().size();
    allocate(tracker, 1, 100);
    allocate(tracker, 2, 2_000);
    assertThat(tracker.ledger().all().size() - before).isBetween(110, 400);
    assertThat(estimate(tracker, 1)).isEqualTo(100);
    assertThat(estimate(tracker, 2)).isBetween(180_000.0, 225_000.0);
    assertThat(warnings.all()).extracting(Warning::code).containsExactly(Ledger.MEMORY_LIMIT);
  }

  @Test
  void stacksThatAwaitACollectionLeaveRoomForEachNewSites() {
    Tracker tracker = tracker(32 << 20, true);
    int sites = 3 * new MemoryBudget(32 << 20).unreadStacks();
    for (int site = 0; site < sites; site++) {
      allocate(tracker, site, 1);
      tracker.ledger().receive();
    }
    assertThat(tracker.ledger().all()).hasSize(sites).allMatch(Tracked::hasOwnStack);
  }

  @Test
  void stacksThatAwaitACollectionLeaveRoomForThoseOfACheckTransaction() {
    Tracker tracker = tracker(32 << 20, true);
    int objects = 3 * new MemoryBudget(32 << 20).unreadStacks();
    tracker.regions().enterTransaction(threads.get(), "T#t", true, null);
    for (int i = 0; i < objects; i++) {
      allocate(tracker, 1, 1);
      tracker.ledger().receive();
    }
    assertThat(tracker.ledger().all()).hasSize(objects).allMatch(Tracked::hasOwnStack);
  }

  @Test
  void threadsAreTrackedEvenWhenTheLedgerHasFallenBehind() {
    Tracker tracker = tracker(2 << 20, false);
    tracker.regions().enterTransaction(threads.get(), "T#t", false, null);
    allocate(tracker, 1, 100_000);
    for (int i = 0; i < 50; i++) {
      Thread thread = new Thread();
      kept.add(thread);
      tracker.rareObjects().threadCreated(thread);
    }
    assertThat(tracker.ledger().threads()).hasSize(50);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void samplesNeverForceACollectionEvenAfterAnAssertion(boolean sampling) {
    Tracker tracker = tracker(2 << 20, sampling);
    tracker
        .assertions()
        .add(threads.get(), Asserted.Form.DIES_BEFORE_ALLOC, kept, Random.class, null);
    tracker.regions().enterTransaction(threads.get(), "T#t", false, null);
    assertThat(collectionsForcedBy(tracker, 200_000)).isZero();
  }

  @Test
  void exactRecordsThatHaveSurvivedAForcedCollectionForceNoOther() {
    Tracker tracker = tracker(2 << 20, true);
    Object region = tracker.regions().enterTransaction(threads.get(), "T#t", true, null);
    allocate(tracker, 1, new MemoryBudget(2 << 20).crowded() * 6 / 10);
    tracker.regions().exit(threads.get(), region);
    assertThat(collectionsForcedBy(tracker, 200_000)).isOne();
  }

  @Test
  void aFloodOfSamplesCostsNoExactRecord() {
    Tracker tracker = tracker(2 << 20, true);
    Object region = tracker.regions().enterTransaction(threads.get(), "T#t", true, null);
    allocate(tracker, 1, 1_000);
    tracker.regions().exit(threads.get(), region);
    assertThat(collectionsForcedBy(tracker, 200_000)).isZero();
    assertThat(tracker.ledger().all()).filteredOn(Tracked::isExact).hasSize(1_000);
    assertThat(warnings.all()).isEmpty();
  }

  private int collectionsForcedBy(Tracker tracker, int objects) {
    AtomicInteger collections = new AtomicInteger();
    for (int batch = 0; batch < objects / 1_000; batch++) {
      allocate(tracker, 2 + batch, 1_000);
      tracker.ledger().makeRoom(() -> collections.incrementAndGet() > 0);
    }
    return collections.get();
  }

  @Test
  void hooksStayBoundedWhileNothingMakesRoom() {
    Tracker tracker = tracker(2 << 20, false);
    tracker.regions().enterTransaction(threads.get(), "T#t", false, null);
    allocate(tracker, 1, 500_000);
    assertThat(tracker.ledger().all().size()).isLessThan(2 * new MemoryBudget(2 << 20).records());
  }

  @Test
  void assertionsWithLongMessagesOfTheirOwnFillTheLimitSooner() {
    String message = "m".repeat(2_000);
    assertThat(assertionsKept(number -> message)).isEqualTo(2_000);
    assertThat(warnings.all()).isEmpty();
    assertThat(assertionsKept(number -> message + number)).isBetween(100, (2 << 20) / 2_000);
    assertThat(warnings.all()).extracting(Warning::code).containsExactly(Ledger.MEMORY_LIMIT);
  }

  @Test
  void aFewLargeRecordsLeaveRoomForManyPlainOnes() {
    Tracker tracker = tracker(2 << 20, true);
    tracker.assertions().add(threads.get(), Asserted.Form.DIES, kept, null, "m".repeat(2_000));
    tracker.ledger().makeRoom(() -> false);
    tracker.regions().enterTransaction(threads.get(), "T#t", true, null);
    allocate(tracker, 1, 5_000);
    assertThat(tracker.ledger().all()).hasSize(5_001);
    assertThat(tracker.ledger().lossesOfExactRecords()).isZero();
  }

  private int assertionsKept(IntFunction<String> messages) {
    Tracker tracker = tracker(2 << 20, true);
    for (int number = 0; number < 2_000; number++) {
      tracker
          .assertions()
          .add(threads.get(), Asserted.Form.DIES, kept, null, messages.apply(number));
      tracker.ledger().makeRoom(() -> false);
    }
    return tracker.ledger().size();
  }

  @Test
  void aRecursionCountsOnceAndAShareInsideItStillExempts() {
    Tracker tracker = tracker(32 << 20, true);
    Regions regions = tracker.regions();
    Object outer = regions.enterTransaction(threads.get(), "T#t", true, null);
    Object share = regions.enterShare(threads.get());
    Object inner = regions.enterTransaction(threads.get(), "T#t", true, null);
    allocate(tracker, 1, 1);
    regions.exit(threads.get(), inner);
    regions.exit(threads.get(), share);
    allocate(tracker, 2, 1);
    regions.exit(threads.get(), outer);
    assertThat(regions.types()).extracting(TransactionType::count).containsExactly(1L);
    assertThat(tracker.ledger().all())
        .filteredOn(record -> !record.isShared())
        .extracting(record -> record.site().key())
        .containsExactly(2);
    assertThat(warnings.all()).isEmpty();
  }

  @Test
  void regionsClosedInAnyOrderAllEnd() {
    for (int seed = 0; seed < 50; seed++) {
      Regions regions = tracker(1 << 20, true).regions();
      List<Object> tokens = new ArrayList<>();
      for (int depth = 0; depth < 5; depth++) {
        tokens.add(regions.enterTransaction(threads.get(), "T#t" + depth, false, null));
      }
      tokens.addAll(List.copyOf(tokens));
      Collections.shuffle(tokens, new Random(seed));
      tokens.forEach(token -> regions.exit(threads.get(), token));
      assertThat(regions.types()).extracting(TransactionType::count).containsOnly(1L).hasSize(5);
      assertThat(threads.get().top()).isNull();
    }
  }
}
