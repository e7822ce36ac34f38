package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.walk.Pace;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.WalkSchedule;
import io.leakchaser.tracker.watch.Watches;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the agent does unasked: it measures, walks when there is cause, and reports what is new. */
public final class AutomaticChecks {
  /** A holder becomes a finding only on the word of a walk that is no older than this. */
  private static final double FRESH_SECONDS = 10;

  private final Tracker tracker;
  private final Checker checker;
  private final CheckOptions options;
  private final Watches watches;
  private final HeapLevel heap;
  private final WalkSchedule schedule;
  private final PauseBudget budget;
  private long knownViolations;
  private float lastLookForViolations;
  private float lastWalk;
  private boolean hasLooked;

  public AutomaticChecks(
      Tracker tracker, Checker checker, CheckOptions options, IntSupplier loadedClasses) {
    this.tracker = tracker;
    this.checker = checker;
    this.options = options;
    watches = checker.survey.watches;
    heap = checker.level;
    schedule =
        new WalkSchedule(tracker.ledger(), heap, watches, loadedClasses, options.intervalSeconds());
    budget = new PauseBudget(options.interval());
  }

  /**
   * To be called a few times a second. It gives a report if one is due.
   *
   * @param cancelled whether a check that was asked for is waiting
   */
  public @Nullable Report step(BooleanSupplier cancelled) {
    boolean collected = heap.update();
    if (areViolationsDue()) {
      Report report = lookAtViolations();
      if (report != null) {
        return report;
      }
    }
    boolean measured = watches.measureDue(heap.isFilling(), pace(cancelled));
    if (heap.isNearlyFull() && (measured || collected || hasLooked) && hasNews()) {
      // The JVM may not live through another walk.
      return report();
    }
    if (schedule.isDue(tracker.clock().now(), collected)) {
      walk(cancelled);
    }
    boolean mayReport =
        seconds() - checker.reporter.lastReportSeconds() >= options.intervalSeconds();
    if (!(measured || hasLooked || collected) || !(mayReport || heap.isNearlyFull())) {
      return null;
    }
    boolean news = hasNews();
    if (news && seconds() - lastWalk > FRESH_SECONDS && !heap.isNearlyFull()) {
      walk(cancelled);
    }
    return news || (mayReport && (hasLooked || !watches.reportedKeys().isEmpty()))
        ? report()
        : null;
  }

  private Pace pace(BooleanSupplier cancelled) {
    return new Pace(
        () -> {
          heap.update();
          return heap.isNearlyFull() || heap.isFilling() || schedule.isRetrying();
        },
        cancelled);
  }

  private void walk(BooleanSupplier cancelled) {
    Moment began = tracker.clock().now();
    // If the heap fills up meanwhile, the holders that are known must be judged first.
    boolean givesWay = !heap.isNearlyFull() && watches.anyIsSuspect();
    BooleanSupplier overtaken = () -> givesWay && heap.isNearlyFull();
    Pace pace = pace(() -> cancelled.getAsBoolean() || overtaken.getAsBoolean());
    try {
      checker.walkUnasked(schedule.effort(), pace);
      hasLooked = true;
      schedule.setRetrying(false);
    } catch (OutOfMemoryError tookBack) {
      schedule.setRetrying(true);
      throw tookBack;
    } finally {
      if (!overtaken.getAsBoolean()) {
        lastWalk = seconds();
        schedule.walked(began, pace.secondsWorked());
      }
    }
  }

  private boolean hasNews() {
    Moment now = tracker.clock().now();
    return checker.survey.toJudge(false).stream()
        .filter(
            watch -> watch.sighting().group().isGrowth() && (watch.isActive() || options.strict()))
        .anyMatch(
            watch ->
                checker.reporter.judge.isFinding(watch, Evidence.Occasion.UNASKED, now)
                    != watch.isReported());
  }

  private Report report() {
    hasLooked = false;
    return checker.reporter.ofProgram(checker.survey, Trigger.AUTOMATIC);
  }

  /** Looks at the records that have outlived a collection, which needs no pause. */
  private boolean areViolationsDue() {
    float now = seconds();
    if (now - lastLookForViolations < Math.max(1, options.intervalSeconds())
        || !budget.allows(now)) {
      return false;
    }
    lastLookForViolations = now;
    return pileUp(tracker.ledger().survivors());
  }

  private boolean pileUp(List<Tracked> records) {
    return overdue(records) > 2 * knownViolations;
  }

  private static long overdue(List<Tracked> records) {
    long count = 0;
    for (Tracked record : records) {
      count += record.isExact() && !record.isCleared() && record.looksOverdue() ? 1 : 0;
    }
    return count;
  }

  /** Gives no report if a collection shows the suspects to be garbage. */
  private @Nullable Report lookAtViolations() {
    float started = seconds();
    Report report = null;
    try {
      Suspects suspects = checker.survey.suspects();
      suspects.keepOnlyExact();
      boolean collected = checker.exactLooks.collect(suspects);
      if (pileUp(suspects.records())) {
        knownViolations = overdue(suspects.records());
        Question question = checker.survey.question(Question.Subject.VIOLATIONS, suspects);
        checker.survey.sawViolations(checker.exactLooks.snapshot(suspects, collected, question));
        report = report();
      }
      return report;
    } finally {
      budget.spent(
          started,
          seconds(),
          report == null
              ? Set.of()
              : report.findings().stream().map(Finding::id).collect(Collectors.toSet()));
    }
  }

  private float seconds() {
    return tracker.clock().now().seconds();
  }
}
