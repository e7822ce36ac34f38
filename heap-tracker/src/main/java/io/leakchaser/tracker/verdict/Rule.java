package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.paths.TestRunners;
import io.leakchaser.tracker.verdict.Evidence.Claim;
import io.leakchaser.tracker.verdict.Evidence.Makers;
import org.jspecify.annotations.Nullable;

/**
 * Every rule that decides between finding and note. The first that applies decides, so the order is
 * part of each rule. The questions that they ask, and the numbers in those, are in {@link Facts}.
 */
public enum Rule {
  TEST_INFRASTRUCTURE,

  // Escapes and failed assertions are findings one by one.
  JDK_CACHE,
  METHOD_MAY_RETURN,
  VIOLATION,

  // One dump shows only what is large.
  LARGE,
  NOT_LARGE,

  // What may grow without being a leak.
  SHARED,
  MADE_BY_OTHERS,
  WORKING_DATA,
  STRICT_AND_STALE,
  STRICT,
  BOUNDED,
  CLASS_LOADING,
  WEAK_ENTRIES,

  // A finding stays one until it is measured to have stopped.
  WITHDRAWN,
  REPORTED,

  // The three reasons to speak unasked.
  FILLS_THE_POOL,
  GREW_BY_A_TENTH,
  GREW_FOR_LONG,

  // A check that was asked for judges at once.
  ROSE_FOR_LONG_ENOUGH,
  ROSE_THROUGH_A_LEAK_TEST,
  GREW_BETWEEN_TWO_COUNTS,

  // The rest are notes. Each gives only a reason that was observed.
  UNMARKED,
  SMALL,
  WATCHED,
  COUNTED_ONCE,
  RISES_AND_FALLS,
  LEVEL,
  LEVELLED_OFF,
  UNSTEADY;

  /** The reason of a note that becomes a finding if its holder goes on growing. */
  public static final String BEING_WATCHED = "it is growing, and is being watched";

  boolean applies(Facts f) {
    return switch (this) {
      case TEST_INFRASTRUCTURE -> f.isTestInfrastructure();
      case JDK_CACHE -> f.pile.nature() == Pile.Nature.JDK_CACHE;
      case METHOD_MAY_RETURN -> f.isViolationInRunningMethod();
      case VIOLATION -> f.isViolation();
      case LARGE -> f.holder.claim() == Claim.SIZE && f.hasATenthOfTheHeap();
      case NOT_LARGE -> f.holder.claim() == Claim.SIZE;
      case SHARED -> f.holder.makers() == Makers.SHARE;
      case MADE_BY_OTHERS -> f.holder.makers() == Makers.OTHERS;
      case WORKING_DATA -> f.isWorkingData();
      case STRICT_AND_STALE -> f.isStrict() && f.holder.usage() == Evidence.Usage.STALE;
      case STRICT -> f.isStrict();
      case BOUNDED -> f.isWithinItsBound();
      case CLASS_LOADING -> f.isOrdinaryClassLoading();
      case WEAK_ENTRIES -> f.gainsOnlyWeakEntries();
      case WITHDRAWN -> f.growth.reported() != null && f.hasStopped();
      case REPORTED -> f.growth.reported() != null;
      case FILLS_THE_POOL -> f.fillsThePool();
      case GREW_BY_A_TENTH -> f.grewByATenth();
      case GREW_FOR_LONG -> f.grewForLong();
      case ROSE_FOR_LONG_ENOUGH -> f.roseForLongEnough();
      case ROSE_THROUGH_A_LEAK_TEST -> f.roseThroughALeakTest();
      case GREW_BETWEEN_TWO_COUNTS -> f.grewMarkedlyBetweenTwoCounts();
      case UNMARKED -> f.hasTwoCounts();
      case SMALL -> f.isSmall();
      case WATCHED -> f.rise != null;
      case COUNTED_ONCE -> !f.hasHistory();
      case RISES_AND_FALLS -> f.hasLess();
      case LEVEL -> !f.hasMoreThanAtFirst();
      case LEVELLED_OFF -> f.isLevelNow();
      case UNSTEADY -> true;
    };
  }

  /** Null for a rule that makes a finding. */
  @Nullable String reason(Facts f) {
    return switch (this) {
      case VIOLATION,
          LARGE,
          STRICT_AND_STALE,
          REPORTED,
          FILLS_THE_POOL,
          GREW_BY_A_TENTH,
          GREW_FOR_LONG,
          ROSE_FOR_LONG_ENOUGH,
          ROSE_THROUGH_A_LEAK_TEST,
          GREW_BETWEEN_TWO_COUNTS ->
          null;

      case TEST_INFRASTRUCTURE -> TestRunners.EXCUSE;
      case JDK_CACHE -> "a one-off cache of the JDK, which keeps nothing of the application";
      case METHOD_MAY_RETURN -> "only a running method holds them, and it may yet return";
      case NOT_LARGE -> "it " + f.describeSize();
      case SHARED -> "they were created in a share, and are meant to last";
      case MADE_BY_OTHERS -> "they were created outside the work that is judged";
      case WORKING_DATA ->
          "only the main program's local variables hold them, as a batch job's working data";
      case STRICT -> f.whyNotStale();
      case BOUNDED -> f.describeBound();
      case CLASS_LOADING -> "they were loaded or linked once, as code first ran";
      case WEAK_ENTRIES ->
          "its new entries are kept only softly or weakly, and none was seen to stay once it was dead";
      case WITHDRAWN -> "it has stopped growing";
      case UNMARKED -> f.whyNotMarked();
      case SMALL -> "it has grown, but by too little so far to be told from a warm-up";
      case WATCHED -> BEING_WATCHED;
      case COUNTED_ONCE -> "it has been counted only once";
      case RISES_AND_FALLS -> "their number rises and falls, as in a pool or a queue";
      case LEVEL -> "their number has not risen since it was first counted";
      case LEVELLED_OFF -> "it has grown and levelled off, as a cache or lazy initialisation does";
      case UNSTEADY -> "it has grown, but not steadily, and is being watched";
    };
  }
}
