package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.verdict.Births.Pattern;

/**
 * Judges one stretch of the run by when its survivors were born. A leak has survivors from every
 * period at about the same rate. A cache has only young ones, and lazy initialisation only old.
 *
 * @param steadyWeight the weight of the survivors that a constant leak would explain
 */
record BirthSpread(Pattern pattern, double steadyWeight) {
  private static final int FEWEST_BIRTHS = 12;
  private static final int FEWEST_LARGE_BIRTHS = 4;
  private static final int FEWEST_BIRTHS_AMONG_HEALTHY = 36;
  private static final double FAR_BELOW = 0.45;
  private static final double BELOW = 0.7;

  static BirthSpread of(Periods periods, boolean large) {
    Periods.Rate warmUp = periods.rate(0, 3);
    Periods.Rate old = periods.rate(3, 10);
    Periods.Rate middle = periods.rate(10, 17);
    Periods.Rate recent = periods.rate(17, 24);
    Periods.Rate newest = periods.rate(24, 30);
    Periods.Rate steady = periods.rate(3, 24);

    if (steady.births() < (large ? FEWEST_LARGE_BIRTHS : FEWEST_BIRTHS)) {
      return new BirthSpread(sparse(warmUp, steady, newest), 0);
    }
    if (recent.isBelow(old, FAR_BELOW, BELOW)
        || middle.isBelow(old, FAR_BELOW, BELOW)
        || newest.isBelow(steady, 0.25, 0.6)) {
      return new BirthSpread(Pattern.THINNING_OUT, 0);
    }
    if (old.isBelow(middle, FAR_BELOW, BELOW)) {
      return new BirthSpread(Pattern.MOSTLY_YOUNG, 0);
    }
    if (steady.isBelow(newest, 0.4, 0.4) || old.isBelow(recent, FAR_BELOW, BELOW)) {
      // Healthy young entries on top. The old ones are a leak only if they form a level floor, and
      // not the long tail of the healthy ones' lifetimes.
      if (steady.births() >= FEWEST_BIRTHS_AMONG_HEALTHY && !old.isBelow(recent, 0.65, 0.8)) {
        return piling(steady, warmUp);
      }
      return old.births() >= FEWEST_BIRTHS_AMONG_HEALTHY && old.surelyReaches(middle, 0.8)
          ? piling(periods.rate(3, 17), warmUp)
          : new BirthSpread(Pattern.MOSTLY_YOUNG, 0);
    }
    // Batches that are far apart are the phases of a program, not repeated work.
    return periods.longestGap() > 6 ? new BirthSpread(Pattern.TOO_FEW, 0) : piling(steady, warmUp);
  }

  private static BirthSpread piling(Periods.Rate floor, Periods.Rate warmUp) {
    double steadyWeight = floor.mean() * Periods.COUNT;
    // A full cache that now and then replaces an old entry looks just like this.
    boolean mostlyWarmUp = (warmUp.mean() - floor.mean()) * 3 > 2 * steadyWeight;
    return new BirthSpread(
        mostlyWarmUp ? Pattern.MOSTLY_FROM_WARM_UP : Pattern.STEADY, steadyWeight);
  }

  private static Pattern sparse(Periods.Rate warmUp, Periods.Rate steady, Periods.Rate newest) {
    if (warmUp.mean() > 3 * Math.max(steady.mean(), newest.mean())) {
      return Pattern.THINNING_OUT;
    }
    boolean young = newest.births() >= FEWEST_BIRTHS && newest.mean() > 3 * steady.mean();
    return young ? Pattern.MOSTLY_YOUNG : Pattern.TOO_FEW;
  }
}
