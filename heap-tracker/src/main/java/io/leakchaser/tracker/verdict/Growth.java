package io.leakchaser.tracker.verdict;

import java.util.List;

/**
 * Whether a holder's objects pile up.
 *
 * @param since when the piling up began
 * @param share how much of what the holder keeps belongs to the leak
 */
public record Growth(Verdict verdict, Moment since, double share) {
  /** Below this share of the population, a rise would be lost in its fluctuation. */
  private static final double NOTICEABLE_RISE = 0.05;

  /** How many objects the holder kept at a check. */
  public record Census(Moment moment, long population) {}

  public boolean isLeak() {
    return verdict == Verdict.PILES_UP;
  }

  /**
   * Judges the survivors under one holder.
   *
   * @param typeCounts how many transactions of each type have ended
   * @param earlier the holder's population at earlier checks, oldest first
   */
  public static Growth of(
      List<Survivor> survivors, Census now, long[] typeCounts, List<Census> earlier) {
    // What a type's first transaction leaves is initialisation, however late it comes.
    List<Survivor> repeated =
        survivors.stream().filter(s -> s.type() == Survivor.UNOWNED || s.ordinal() > 0).toList();
    if (repeated.isEmpty()) {
      return new Growth(Verdict.LEVELS_OFF, Moment.START, 1);
    }
    Evidence evidence = new Evidence(repeated, now.moment());
    Growth growth = evidence.fromOneCheck(typeCounts);
    // Healthy entries on top of a leak die with age too, but then the leak is only a share.
    if (growth.isLeak() && growth.share >= 0.8 && Mortality.risesWithAge(repeated)) {
      growth = new Growth(Verdict.TURNS_OVER, Moment.START, 1);
    }
    if (growth.isLeak()) {
      return rose(growth, now, earlier, 0.5)
          ? growth
          : new Growth(Verdict.DID_NOT_RISE, Moment.START, 1);
    }
    for (Census census : earlier) {
      Growth late = evidence.since(census.moment());
      boolean measurable = late.share >= NOTICEABLE_RISE;
      if (late.isLeak() && measurable && rose(late, now, earlier, 0.7)) {
        return late;
      }
    }
    return growth;
  }

  /** Whether survivors have been born at a steady rate since a moment, whatever came before. */
  public static boolean isSteadySince(List<Survivor> survivors, Moment start, Moment now) {
    return new Evidence(survivors, now).since(start).isLeak();
  }

  /** Whether the population has risen, since each check, by that much of what the leak predicts. */
  private static boolean rose(Growth growth, Census now, List<Census> earlier, double least) {
    for (Census census : earlier) {
      double elapsed = part(growth.since, census.moment(), now.moment());
      double predicted = growth.share * elapsed * now.population();
      boolean telling = elapsed <= 1 && predicted >= NOTICEABLE_RISE * now.population();
      if (telling && now.population() - census.population() < least * predicted) {
        return false;
      }
    }
    return true;
  }

  /** How much of the time from {@code start} to {@code end} came after {@code point}. */
  private static double part(Moment start, Moment point, Moment end) {
    return end.transactions() > start.transactions()
        ? (double) (end.transactions() - point.transactions())
            / (end.transactions() - start.transactions())
        : (end.work() - point.work()) / Math.max(1, end.work() - start.work());
  }
}
