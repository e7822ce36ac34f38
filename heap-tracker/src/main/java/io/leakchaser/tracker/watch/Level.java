package io.leakchaser.tracker.watch;

import java.util.List;

/**
 * How full a pool is, as the rules need to know it.
 *
 * @param limit in bytes or, for threads and descriptors, as a number
 * @param history what was in use, oldest first; the last is the present
 */
public record Level(String pool, long limit, boolean isNearlyFull, List<Measurement> history) {
  public static final double NEARLY_FULL = 0.8;

  public long used() {
    return history.isEmpty() ? 0 : history.get(history.size() - 1).reading().entries();
  }

  /** What it has gained since its lowest at or after that time. */
  public long gainSince(double seconds) {
    return used()
        - history.stream()
            .filter(point -> point.at().seconds() >= seconds)
            .mapToLong(point -> point.reading().entries())
            .min()
            .orElse(0);
  }

  /**
   * How much it has taken a second since that time. What it gave back meanwhile is left out, since
   * a heap that shrinks once would otherwise hide a leak's pace.
   */
  public double intakeSince(double seconds) {
    double taken = 0;
    double during = 0;
    for (int i = 1; i < history.size(); i++) {
      Measurement before = history.get(i - 1);
      Measurement after = history.get(i);
      if (after.at().seconds() > seconds) {
        taken += Math.max(0, after.reading().entries() - before.reading().entries());
        during += after.at().seconds() - before.at().seconds();
      }
    }
    return during > 0 ? taken / during : 0;
  }
}
