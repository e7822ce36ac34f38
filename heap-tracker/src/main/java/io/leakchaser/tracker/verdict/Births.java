package io.leakchaser.tracker.verdict;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the birth dates of a holder's tracked objects suggest. It is all that a short run offers.
 *
 * @param since when the steady births began
 * @param share how much of what the holder keeps they account for
 * @param byTheClock whether they are steady only by time, and not by transactions
 * @param late an earlier look at the heap since which births have been steady, whatever came before
 * @param sitesAreNew whether the code that made them had not run before the oldest of them
 */
public record Births(
    Pattern pattern,
    Moment since,
    double share,
    boolean byTheClock,
    @Nullable Late late,
    boolean sitesAreNew) {

  /** How the births are spread over the run. */
  public enum Pattern {
    STEADY("they date from all through the run"),
    THINNING_OUT("ever fewer were added as the run went on, as with lazy initialisation"),
    MOSTLY_YOUNG("most are recent, as in a pool, a queue or a bounded cache"),
    OLD_ONES_DIED("they turn over: of the older ones that were tracked, most have died"),
    MOSTLY_FROM_WARM_UP("most date from the warm-up, as in a cache that has filled"),
    TOO_FEW("too few were tracked, or at too few moments, to show that they pile up");

    private final String reason;

    Pattern(String reason) {
      this.reason = reason;
    }

    public String reason() {
      return reason;
    }
  }

  /** Steady births since a moment, and their share of what the holder keeps. */
  public record Late(Moment since, double share) {}

  public static Births only(Pattern pattern, Moment since) {
    return new Births(pattern, since, 1, false, null, false);
  }

  public static Births of(List<Survivor> survivors, Progress progress) {
    return new BirthDates(survivors, progress).read();
  }

  public Births withShare(double other) {
    return new Births(pattern, since, other, byTheClock, late, sitesAreNew);
  }

  public boolean areSteady() {
    return pattern == Pattern.STEADY;
  }
}
