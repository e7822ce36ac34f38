package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.report.Finding;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every rule that decides between finding and note. The first that applies decides, so the order is
 * part of each rule. The questions that they ask, and the numbers in those, are in {@link Facts}.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
public enum Rule {
  IGNORED(f -> f.holder.ignoredBy() != null, f -> "excused by ignore=" + f.holder.ignoredBy()),
  TEST_INFRASTRUCTURE(
      f -> f.holder.isTestInfrastructure(), f -> "the test runner keeps them until the run ends"),

  // Escapes and failed assertions are findings one by one.
  JDK_CACHE(
      f -> f.holder.claim() == Evidence.Claim.JDK_CACHE,
      f -> "a one-off cache of the JDK, which keeps nothing of the application"),
  METHOD_MAY_RETURN(
      Facts::isViolationInRunningMethod,
      f -> "only a running method holds them, and it may yet return"),
  VIOLATION(f -> f.holder.claim() == Evidence.Claim.VIOLATION),

  // What may grow without being a leak.
  WORKING_DATA(
      f -> f.isWorkingData() && !f.circumstances.isHeapNearlyFull(),
      f -> "only the main program's local variables hold them, as a batch job's working data"),
  STRICT_AND_STALE(f -> f.isStrict() && f.holder.usage().equals(Finding.STALE)),
  STRICT(Facts::isStrict, Facts::whyNotStale),
  BOUNDED(Facts::isWithinItsBound, Facts::describeBound),

  // A finding stays one until it is measured to have stopped.
  WITHDRAWN(f -> f.growth.reportedSince() != null && f.hasStopped(), f -> "it has stopped growing"),
  REPORTED(f -> f.growth.reportedSince() != null),

  // The three reasons to speak unasked.
  FILLS_THE_HEAP(Facts::fillsTheHeap),
  GREW_BY_A_TENTH_OF_THE_HEAP(Facts::grewByATenthOfTheHeap),
  GREW_FOR_LONG(f -> f.grewForLong() && f.isRiseMarked()),

  // A check that was asked for judges at once: by measurements if they tell, or else by births.
  MEASURED_RISE(f -> f.isAsked() && f.isRiseTelling() && f.isRiseMarked()),
  ROSE_THROUGH_A_LEAK_TEST(Facts::roseThroughALeakTest),
  ROSE_SINCE_AN_EARLIER_LOOK(f -> f.isAsked() && f.roseSinceAnEarlierLook()),
  STEADY_BIRTHS(f -> f.isAsked() && f.hasSteadyBirths() && !f.isSmall()),

  // The rest are notes. Each gives only a reason that was observed.
  SMALL(
      f -> (f.hasSteadyBirths() || f.growth.rise() != null) && f.isSmall(),
      f -> "it has grown, but by too little so far to be told from a warm-up"),
  WATCHED(f -> f.growth.rise() != null || f.hasSteadyBirths(), f -> Finding.BEING_WATCHED),
  TURNS_OVER(
      f -> f.growth.oldOnesLeft(),
      f -> "they turn over, as in a pool or a bounded cache: the old ones have left"),
  LEVEL(Facts::isMeasuredLevel, f -> "their number has not risen since it was first measured"),
  UNSTEADY(Facts::isMeasuredHigher, f -> "it has grown, but not steadily, and is being watched"),
  BY_BIRTHS(f -> true, Facts::reasonFromBirths);

  private final Predicate<Facts> condition;
  private final @Nullable Function<Facts, String> reason;

  /** A rule that makes a finding. */
  Rule(Predicate<Facts> condition) {
    this.condition = condition;
    reason = null;
  }

  /** A rule that makes a note. */
  Rule(Predicate<Facts> condition, Function<Facts, String> reason) {
    this.condition = condition;
    this.reason = reason;
  }

  boolean applies(Facts facts) {
    return condition.test(facts);
  }

  @Nullable String reason(Facts facts) {
    return reason == null ? null : reason.apply(facts);
  }
}
