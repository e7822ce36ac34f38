package io.leakchaser.tracker.run;

/**
 * A point of the run, by several clocks.
 *
 * @param transactions how many transactions have ended
 * @param work about how many bytes the application has allocated, with at most 4 KB for an array of
 *     references. Unlike time, it ignores idleness, class loading and the JIT's warm-up.
 * @param seconds without those in which the process was stopped
 * @param byType the transactions of each type that has a clock of its own, by the type's number
 */
@SuppressWarnings("ArrayRecordComponent") // Moments are never compared whole.
public record Moment(long transactions, double work, double seconds, long[] byType) {
  private static final long[] NO_TYPES = {};
  public static final Moment START = new Moment(0, 0, 0);

  public Moment(long transactions, double work, double seconds) {
    this(transactions, work, seconds, NO_TYPES);
  }

  /** None, if the type's first transaction came later. */
  public long transactionsOf(int type) {
    return type < byType.length ? byType[type] : 0;
  }

  public Moment halfwayTo(Moment later) {
    long[] halfway = new long[later.byType.length];
    for (int type = 0; type < halfway.length; type++) {
      halfway[type] = (transactionsOf(type) + later.byType[type]) / 2;
    }
    return new Moment(
        (transactions + later.transactions) / 2,
        (work + later.work) / 2,
        (seconds + later.seconds) / 2,
        halfway);
  }
}
