package io.leakchaser.tracker.check;

import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.Schedule;
import org.jspecify.annotations.Nullable;

/** What the agent does unasked: it counts when that is due, and reports what is new. */
public final class AutomaticChecks implements LiveCensus.Manner {
  /** A program that loads classes for longer than this is counted all the same. */
  private static final double LONGEST_START_SECONDS = 60;

  /** A report's code is run once at this age, or when this share of the heap is alive. */
  private static final double SECONDS_UNTIL_REHEARSAL = 6;

  private static final double SHARE_FOR_REHEARSAL = 0.15;

  /** Code that runs for the first time needs the heap to last for this long. */
  private static final double SECONDS_OF_A_FIRST_REPORT = 1.5;

  /** With so many times the classes, what seemed a running program was still starting. */
  private static final double MORE_CLASSES = 1.5;

  static final int COUNTS_OF_A_HISTORY = 3;
  private static final double SECONDS_UNTIL_POOLS = 3;

  /** A kill gives no notice, so there is a new report at this share of any limit. */
  private static final double LAST_CHANCE = 0.88;

  private final Tracker tracker;
  private final Checker checker;
  private final CheckOptions options;
  private final Heap jvm;
  private final HeapLevel heap;
  private final Survey survey;
  private final EarlyCounts early;
  private final Schedule schedule;
  private final Host host;
  private final AutomaticLooks violations;

  private double firstCount = Double.NaN;
  private double lastCount;
  private long walkBegan;
  private double fullestAtLastReport;
  private int classesWhenYoung;
  private boolean rehearsed;
  private boolean hasNewDescription;

  /** What the thread that runs these checks adds. */
  public interface Host {
    /** A check that was asked for goes first. */
    boolean isCheckWaiting();

    /**
     * Renders a report, so that a full heap meets none of that code for the first time. Returns
     * false if there was no room for all of it.
     */
    boolean rehearse();
  }

  public AutomaticChecks(Checker checker, Host host) {
    this.checker = checker;
    this.host = host;
    tracker = checker.tracker;
    options = checker.options;
    jvm = checker.heap;
    heap = checker.level;
    survey = checker.survey;
    early = checker.early;
    schedule = new Schedule(heap, options.intervalSeconds());
    violations = new AutomaticLooks(checker);
  }

  public void warmUp() {
    checker.stalls.ended(checker.census.warmUp(this));
  }

  /** To be called a few times a second, and when woken. It gives a report if one is due. */
  public @Nullable Report step() {
    if (options.auto() && violations.look()) {
      return report();
    }
    stepPools();
    hasNewDescription |= options.auto() && !heap.isNearlyFull() && checker.inquiries.count(false);
    if (isCountDue()) {
      count();
    } else if (early.isRequested() && early.isHolding()) {
      early.walked(0);
    }
    if (!hasNewDescription || !options.auto()) {
      return null;
    }
    boolean mayReport =
        seconds() - checker.reporter.lastReportSeconds() >= options.intervalSeconds();
    return mayReport
            || isLastChance()
            || (checker.isAnyPoolNearlyFull() && checker.reporter.hasNews(survey))
        ? report()
        : null;
  }

  private void stepPools() {
    if (checker.pools.isStarted()) {
      checker.pools.step();
      return;
    }
    // Not in a short run, nor so early that the management beans could disturb a server's start.
    boolean isTime =
        seconds() - firstCount >= SECONDS_UNTIL_POOLS
            || (seconds() >= SECONDS_UNTIL_POOLS && !tracker.startUp().hasLoadedLately());
    if (isTime && heap.isSafeForNewCode(SECONDS_OF_A_FIRST_REPORT)) {
      early.guard(true);
      try {
        checker.pools.step();
      } finally {
        early.guard(false);
      }
    }
  }

  private boolean isLastChance() {
    return checker.pools.levels.fullest() >= LAST_CHANCE
        && fullestAtLastReport < LAST_CHANCE
        && options.auto();
  }

  private boolean isCountDue() {
    double now = seconds();
    // Counts would slow a start-up down, and say little of it.
    boolean starting =
        now < 1
            || (tracker.startUp().hasLoadedLately()
                && now < Math.min(LONGEST_START_SECONDS, 2 * options.intervalSeconds())
                && tracker.clock().transactions() == 0);
    return (early.isRequested() && (early.isHolding() || schedule.isAffordable(now)))
        || schedule.isDueByTheHeap(now, !checker.lastFindings().isEmpty())
        || schedule.isDueByAPool(
            now, checker.pools.levels.fullestThatGains(), !checker.lastFindings().isEmpty())
        || (isLastChance() && rehearsed)
        || (now >= HeapLevel.FIRST_MINUTE && lastCount < HeapLevel.FIRST_MINUTE)
        || (!starting && schedule.isDueByTheClock(now));
  }

  private void count() {
    long began = jvm.workNanos();
    walkBegan = System.nanoTime();
    lastCount = seconds();
    firstCount = Double.isNaN(firstCount) ? seconds() : firstCount;
    if (tracker.startUp().ownClasses() > MORE_CLASSES * classesWhenYoung
        && seconds() < LONGEST_START_SECONDS) {
      classesWhenYoung = tracker.startUp().ownClasses();
      schedule.beYoungAgain();
    }
    boolean rises = false;
    early.guard(!rehearsed);
    try {
      checker.census.count(survey, this);
      rises = survey.watches.anyRises();
      hasNewDescription |= checker.census.hasJustDescribed();
      if (hasNewDescription && !rehearsed) {
        heap.askCollectors(jvm::usedAfterOldCollection);
        jvm.usedAfterOldCollection();
        rehearsed = host.rehearse();
      }
    } finally {
      early.guard(false);
      if (early.isRequested() && early.isHolding()) {
        early.walked(System.nanoTime() - walkBegan);
      }
      checker.stalls.worked(System.nanoTime() - walkBegan, jvm.workNanos() - began);
      schedule.counted(seconds(), (jvm.workNanos() - began) / 1e9, rises);
      early.update(
          schedule.isYoung(seconds()),
          checker.census.needsOwnLocals() ? jvm.live().ownLocals() : null);

      boolean mayRise = rises || survey.watches.censuses() < COUNTS_OF_A_HISTORY;
      tracker
          .clock()
          .setDensity(mayRise && !rehearsed ? Clock.Density.WANTING : Clock.Density.USUAL);
    }
  }

  @Override
  public long pauseNanos() {
    return early.pauseNanos();
  }

  @Override
  public boolean isCancelled() {
    // A short run has no count to spare.
    return host.isCheckWaiting() && !schedule.isYoung(seconds());
  }

  @Override
  public boolean isAskedFor() {
    return false;
  }

  @Override
  public void walked(long pausedNanos) {
    checker.stalls.ended(pausedNanos);
    early.walked(System.nanoTime() - walkBegan);
  }

  @Override
  public boolean wantsDescription() {
    double now = seconds();
    if (!rehearsed) {
      boolean isTime =
          now - firstCount >= Math.min(SECONDS_UNTIL_REHEARSAL, options.intervalSeconds())
              || heap.live() >= SHARE_FOR_REHEARSAL * heap.max();
      return isTime && !early.isHolding() && heap.isSafeForNewCode(SECONDS_OF_A_FIRST_REPORT);
    }
    return survey.watches.anyRises()
        || checker.isAnyPoolNearlyFull()
        || now - checker.reporter.lastReportSeconds() >= options.intervalSeconds();
  }

  private Report report() {
    hasNewDescription = false;
    fullestAtLastReport = checker.pools.levels.fullest();
    return checker.reporter.ofProgram(survey, Trigger.AUTOMATIC);
  }

  private double seconds() {
    return tracker.clock().seconds();
  }
}
