package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.live.TestScope;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Warning;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.walk.Pace;
import io.leakchaser.tracker.watch.Effort;
import io.leakchaser.tracker.watch.HeapLevel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides how a check looks at the heap: by a walk for growth, and by a snapshot where it must. The
 * caller runs one check at a time.
 */
public final class Checker {
  /** A snapshot of a heap this size stops the application for under two seconds. */
  private static final long SMALL_HEAP = 256L << 20;

  /** After a signal, the rest of the two seconds is for writing the report. */
  private static final long NANOS_AFTER_A_SIGNAL = 1_000_000_000;

  private static final double MOST_SECONDS_OF_A_WALK = 10;

  private final Tracker tracker;
  private final Heap heap;
  private final CheckOptions options;
  final Survey survey;
  final HeapLevel level;
  final Reporter reporter;
  final ExactLooks exactLooks;
  private final HeapWalks walks;

  /** By their tokens. A test whose call throws never comes back for its verdict. */
  private final Map<Object, Survey> ofRunningTests = new WeakHashMap<>();

  public Checker(
      Tracker tracker,
      Heap heap,
      UseWatch useWatch,
      CheckOptions options,
      Supplier<List<Warning>> unmatchedPatterns) {
    this.tracker = tracker;
    this.heap = heap;
    this.options = options;
    survey = new Survey(tracker, heap, options);
    level = new HeapLevel(tracker.clock(), survey.watches);
    reporter = new Reporter(tracker, options, heap, level, useWatch, unmatchedPatterns);
    exactLooks = new ExactLooks(tracker, heap);
    walks = new HeapWalks(heap, level);
  }

  /** With a leak test's token as the scope, it judges only what that test answers for. */
  public Report check(Trigger trigger, @Nullable Object scope) {
    level.update();
    if (scope != null) {
      return checkTest(scope, trigger);
    }
    if (trigger.endsTheRun()
        && level.isNearlyFull()
        && !lastFindings().isEmpty()
        && !hasExactSuspects()) {
      // A JVM that is dying of a known leak must not linger for another walk.
      return reporter.ofProgram(survey, trigger);
    }
    look(survey, survey.suspects(), trigger);
    return reporter.ofProgram(survey, trigger);
  }

  private Report checkTest(Object token, Trigger trigger) {
    TestScope test = new TestScope(tracker, token);
    Survey earlier = ofRunningTests.remove(token);
    Survey own = earlier == null ? new Survey(tracker, heap, options) : earlier;
    if (!test.isRunning()) {
      look(own, own.suspects(test), trigger);
      return reporter.ofLeakTest(own, test);
    }
    if (earlier == null) {
      Suspects suspects = own.suspects(test);
      own.sawGrowth(walkWhenAsked(own, suspects), suspects.now(), Pace.full());
    } else {
      own.watches.measureAll(Pace.full());
    }
    ofRunningTests.put(token, own);
    return reporter.withNoVerdict();
  }

  /** The walk comes first, as a collection of ours would clear references that it should see. */
  private void look(Survey into, Suspects suspects, Trigger trigger) {
    walks.spare(suspects);
    Moment began = suspects.now();
    Look walk =
        trigger == Trigger.SIGNAL ? walkAfterSignal(suspects) : walkWhenAsked(into, suspects);
    boolean alsoGrowth =
        trigger == Trigger.SNAPSHOT_REQUEST
            || (trigger != Trigger.SIGNAL
                && suspects.mayGrow()
                && (!walk.gaps().isEmpty() || suspects.hasBlocks())
                && isSmall());
    if (!alsoGrowth) {
      suspects.keepOnlyExact();
    }
    Look exact = Look.NOTHING;
    if (!suspects.records().isEmpty()) {
      boolean collected = exactLooks.collect(suspects);
      exact =
          exactLooks.snapshot(
              suspects,
              collected,
              into.question(
                  alsoGrowth ? Question.Subject.BOTH : Question.Subject.VIOLATIONS, suspects));
    }
    into.sawViolations(exact);
    into.sawGrowth(alsoGrowth ? walk.improvedBy(exact) : walk, began, Pace.full());
    noteUnexplainedGrowth(into, walk);
  }

  private boolean isSmall() {
    return (level.bytes() > 0 ? level.bytes() : HeapLevel.used()) < SMALL_HEAP;
  }

  private Look walkWhenAsked(Survey into, Suspects suspects) {
    double seconds = Math.min(MOST_SECONDS_OF_A_WALK, options.timeout().toMillis() / 4000.0);
    try {
      return walk(into, suspects, options.timeout(), seconds, Effort.THOROUGH, Pace.full());
    } catch (OutOfMemoryError tookBack) {
      // The walk's tables are soft references, which the JVM clears when it runs short.
      return walk(into, suspects, options.timeout(), seconds, Effort.THOROUGH, Pace.full());
    }
  }

  private Look walkAfterSignal(Suspects suspects) {
    long deadline = System.nanoTime() + NANOS_AFTER_A_SIGNAL;
    try {
      return walk(
          survey,
          suspects,
          options.maxPause(),
          NANOS_AFTER_A_SIGNAL / 2e9,
          Effort.QUICK,
          new Pace(() -> true, () -> System.nanoTime() - deadline > 0));
    } catch (CancellationException late) {
      return Look.failed(
          new Warning(
              "cut-short",
              "The heap could not be walked in the time that a signal leaves, so the report has only the holders that were being watched."));
    }
  }

  private Look walk(
      Survey into,
      Suspects suspects,
      Duration longestPause,
      double seconds,
      Effort effort,
      Pace pace) {
    return suspects.mayGrow()
        ? walks.walk(
            suspects,
            into.question(Question.Subject.GROWTH, suspects),
            longestPause,
            seconds,
            effort,
            pace)
        : Look.NOTHING;
  }

  /** Does nothing where the heap has no room for it. */
  void walkUnasked(Effort effort, Pace pace) {
    Suspects suspects = survey.suspects();
    walks.spare(suspects);
    if (walks.hasRoomFor(suspects)) {
      Look walk = walk(survey, suspects, options.maxPause(), MOST_SECONDS_OF_A_WALK, effort, pace);
      survey.sawGrowth(walk, suspects.now(), pace);
      noteUnexplainedGrowth(survey, walk);
    }
  }

  private void noteUnexplainedGrowth(Survey into, Look walk) {
    if (into == survey) {
      reporter.setUnexplainedGrowth(
          UnexplainedGrowth.after(walk, level, survey.watches, tracker.ledger().survivors()));
    }
  }

  /** Whether a check now would need a collection, and perhaps a snapshot. */
  public boolean hasExactSuspects() {
    Suspects suspects = survey.suspects();
    suspects.keepOnlyExact();
    return !suspects.records().isEmpty();
  }

  /** What only this thread's local variables hold is, like the main thread's, working data. */
  public void exitsOn(Thread thread) {
    reporter.judge.exitsOn(thread.getName());
  }

  /** The findings of the latest report on the whole program. */
  public List<Finding> lastFindings() {
    return reporter.lastFindings();
  }

  /** The report of a check that broke down. */
  public Report failed(Warning cause, boolean ofProgram) {
    return reporter.failed(cause, ofProgram);
  }
}
