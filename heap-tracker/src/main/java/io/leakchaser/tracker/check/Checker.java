package io.leakchaser.tracker.check;

import io.leakchaser.tracker.code.Inquiries;
import io.leakchaser.tracker.confirm.ExactLooks;
import io.leakchaser.tracker.confirm.Snapshot;
import io.leakchaser.tracker.explain.UseWatch;
import io.leakchaser.tracker.pools.Pools;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.run.Stalls;
import io.leakchaser.tracker.run.Timeline;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.suspect.Suspects;
import io.leakchaser.tracker.track.TestScope;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.Watches;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a check that was asked for: a census for growth, and a snapshot for the suspects of
 * assertions and CHECK transactions. The caller runs one check at a time.
 */
public final class Checker {
  /** After a signal, the rest of the two seconds is for writing the report. */
  private static final long NANOS_AFTER_A_SIGNAL = 900_000_000;

  /** Who asks for a check accepts this long a pause for the threads' variables. */
  private static final long ASKED_PAUSE_NANOS = 2_000_000_000;

  /** With no history, a check first counts until it has so many. */
  private static final int FEWEST_COUNTS = 7;

  private static final double SECONDS_COUNTED_AFTER_AN_ATTACH = 4;

  private static final long NANOS_BETWEEN_THOSE = 500_000_000;

  /** Less work than this between two counts is a program that waits for the check. */
  private static final long LEAST_WORK = 32 << 10;

  private static final Warning CUT_SHORT =
      new Warning(
          "cut-short",
          "The heap could not be counted in the time that a signal leaves, so the report has only the holders that were being watched.");
  private static final Warning NO_TIME_FOR_A_SNAPSHOT =
      new Warning(
          "cut-short",
          "Assertions and CHECK transactions were not judged again, as a signal leaves no time for a snapshot.");

  final Tracker tracker;
  final Heap heap;
  final CheckOptions options;
  final Stalls stalls;
  final EarlyCounts early;
  final HeapLevel level;
  final Survey survey;
  final LiveCensus census;
  final Reporter reporter;
  final Inquiries inquiries;
  final PoolWatch pools;
  private final @Nullable Inspection inspection;

  /** By their tokens. A test whose call throws never comes back for its verdict. */
  private final Map<Object, Survey> ofRunningTests = new WeakHashMap<>();

  /** What a checker shares with the parts of the agent that start before it. */
  public record Shared(
      Tracker tracker,
      Heap heap,
      Stalls stalls,
      EarlyCounts early,
      HeapLevel level,
      UseWatch useWatch,
      Inquiries inquiries,
      Supplier<@Nullable Pools> pools,
      @Nullable Inspection inspection) {}

  public Checker(Shared shared, CheckOptions options, Supplier<List<Warning>> unmatchedPatterns) {
    tracker = shared.tracker();
    heap = shared.heap();
    stalls = shared.stalls();
    early = shared.early();
    level = shared.level();
    inquiries = shared.inquiries();
    this.options = options;
    survey = new Survey(tracker, options, null);
    inspection = shared.inspection();
    pools = new PoolWatch(shared.pools(), tracker);
    census = new LiveCensus(shared, pools);
    reporter = new Reporter(shared, pools, options, unmatchedPatterns);
  }

  ExactLooks exactLooks() {
    return new ExactLooks(tracker, heap);
  }

  boolean isAnyPoolNearlyFull() {
    return level.isNearlyFull() || pools.levels.fullest() >= Level.NEARLY_FULL;
  }

  /** With a leak test's token, it judges only what that test answers for. */
  public Report check(Trigger trigger, @Nullable Object test) {
    if (test != null) {
      return checkTest(test);
    }
    // A JVM that is dying of a known leak must not linger for another count.
    boolean isDying = trigger.endsTheRun() && level.isNearlyFull() && !lastFindings().isEmpty();
    if (trigger == Trigger.SIGNAL) {
      countAfterASignal(isDying);
      return reporter.ofProgram(survey, trigger);
    }
    if (!trigger.endsTheRun()) {
      countForSomeSeconds();
    }
    // The census comes first, as a collection of ours would clear references that it should see.
    if (!isDying) {
      census.count(survey, new Asked(ASKED_PAUSE_NANOS, Long.MAX_VALUE, () -> true));
    }
    lookExactly(survey, trigger == Trigger.SNAPSHOT_REQUEST);
    return reporter.ofProgram(survey, trigger);
  }

  private void countForSomeSeconds() {
    // A thread's first sample may take seconds to come, and until then it seems idle.
    while (options.attached()
        && tracker.clock().seconds() < SECONDS_COUNTED_AFTER_AN_ATTACH
        && !Thread.currentThread().isInterrupted()) {
      countAndWait();
    }
    boolean hasHistory = survey.watches.censuses() >= AutomaticChecks.COUNTS_OF_A_HISTORY;
    while (!hasHistory
        && survey.watches.censuses() < FEWEST_COUNTS
        && !Thread.currentThread().isInterrupted()) {
      Moment before = tracker.clock().now();
      LockSupport.parkNanos(NANOS_BETWEEN_THOSE / 10);
      Moment soon = tracker.clock().now();
      if (soon.transactions() == before.transactions()
          && soon.work() - before.work() < LEAST_WORK / 10.0) {
        return;
      }
      countAndWait();
    }
  }

  private void countAndWait() {
    census.count(survey, new Asked(ASKED_PAUSE_NANOS, Long.MAX_VALUE, () -> false));
    LockSupport.parkNanos(NANOS_BETWEEN_THOSE);
  }

  private void countAfterASignal(boolean isDying) {
    try {
      if (!isDying) {
        census.count(survey, new Asked(stalls.allowed(), NANOS_AFTER_A_SIGNAL, () -> true));
      }
    } catch (CancellationException late) {
      survey.setGapsOfCensus(List.of(CUT_SHORT));
    }
    if (new Suspects(tracker, null, false).callForALook()) {
      survey.setGapsOfSnapshot(List.of(NO_TIME_FOR_A_SNAPSHOT));
    }
  }

  private Report checkTest(Object token) {
    TestScope test = new TestScope(tracker, token);
    Survey earlier = ofRunningTests.remove(token);
    Survey own = earlier == null ? new Survey(tracker, options, test) : earlier;
    boolean isOver = !test.isRunning();
    if (test.isRepeated()) {
      census.count(
          own,
          new Asked(ASKED_PAUSE_NANOS, Long.MAX_VALUE, () -> isOver || own.watches.anyRises()));
    }
    if (!isOver) {
      ofRunningTests.put(token, own);
      reporter.inquire(own);
      return reporter.withNoVerdict();
    }
    lookExactly(own, false);
    try {
      return reporter.ofLeakTest(own, test);
    } finally {
      inquiries.forget();
    }
  }

  private void lookExactly(Survey into, boolean withCensus) {

    if (inspection != null) {
      inspection.prepare();
    }
    Suspects suspects = new Suspects(tracker, into.scope, withCensus);
    if (!suspects.callForALook()) {
      into.sawNoSuspects();
      return;
    }
    ExactLooks looks = exactLooks();
    boolean collected = looks.collect(suspects);
    Moment at = tracker.clock().now();
    ExactLooks.Look look = looks.snapshot(suspects, collected, withCensus ? into.wanted() : null);
    into.sawViolations(look, suspects.records());
    Snapshot.Answer answer = look.answer();
    if (!answer.readings().isEmpty()) {
      into.watches.record(new Timeline(at), answer.readings(), Watches.Sight.PART);
      into.saw(into.explain(answer.piles(), suspects.records()));
      into.setGapsOfCensus(List.of());
      level.counted(at, answer.liveBytes());
    }
  }

  /** What only this thread's local variables hold is, like the main thread's, working data. */
  public void exitsOn(Thread thread) {
    reporter.exitsOn(thread.getName());
  }

  /** Takes the counters and hooks out of the application's code. */
  public void stop() {
    pools.stop();
    inquiries.forget();
  }

  /** The findings of the latest report on the whole program. */
  public List<Finding> lastFindings() {
    return reporter.lastFindings();
  }

  /** The report of a check that broke down. */
  public Report failed(Warning cause, boolean ofProgram) {
    return reporter.failed(cause, ofProgram);
  }

  /** A count that somebody is waiting for. */
  private static final class Asked implements LiveCensus.Manner {
    private final long began = System.nanoTime();
    private final long pauseNanos;
    private final long mostNanos;
    private final BooleanSupplier described;

    Asked(long pauseNanos, long mostNanos, BooleanSupplier described) {
      this.pauseNanos = pauseNanos;
      this.mostNanos = mostNanos;
      this.described = described;
    }

    @Override
    public long pauseNanos() {
      return pauseNanos;
    }

    @Override
    public boolean isCancelled() {
      return System.nanoTime() - began > mostNanos;
    }

    @Override
    public boolean isAskedFor() {
      return true;
    }

    @Override
    public void walked(long pausedNanos) {}

    @Override
    public boolean wantsDescription() {
      return described.getAsBoolean();
    }
  }
}
