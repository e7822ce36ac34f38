package io.leakchaser.tracker.check;

import java.time.Duration;
import java.util.Set;

/** Spaces automatic checks: by an interval, by how little they found, and by what they cost. */
final class PauseBudget {
  private static final double FIRST_CREDIT_SECONDS = 4;
  private static final int LONGEST_BACK_OFF = 64;

  private final double interval;
  private final double share;
  private double credit = FIRST_CREDIT_SECONDS;
  private double last;
  private int backOff = 1;
  private Set<String> known = Set.of();

  PauseBudget(Duration interval) {
    this.interval = interval.toMillis() / 1000.0;
    // Half a percent at the default interval. Who asks for a shorter one accepts more.
    share = Math.min(0.5, 0.005 * Math.max(1, 30 / this.interval));
  }

  boolean allows(double now) {
    return now - last >= interval * backOff && credit + (now - last) * share > 0;
  }

  void spent(double from, double to, Set<String> findingIds) {
    boolean fruitful = !findingIds.isEmpty();
    // Telling a known leak again is worth less than news.
    double cost = (to - from) * (fruitful && known.containsAll(findingIds) ? 2 : 1);
    credit = Math.min(FIRST_CREDIT_SECONDS, credit + (from - last) * share) - cost;
    known = fruitful ? findingIds : known;
    // A long quiet time forgives the earlier checks that found nothing.
    boolean afterQuiet = from - last > 4 * interval * backOff;
    backOff = fruitful || afterQuiet ? 1 : Math.min(LONGEST_BACK_OFF, 2 * backOff);
    last = to;
  }
}
