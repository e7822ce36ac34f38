package io.leakchaser.tracker.run;

/**
 * A point of the run, by three clocks.
 *
 * @param transactions how many transactions have ended
 * @param work about how many bytes the application has allocated, with at most 4 KB for an array of
 *     references. Unlike time, it ignores idleness and the JIT's warm-up.
 * @param seconds without those in which the process was stopped
 */
public record Moment(long transactions, double work, double seconds) {
  public static final Moment START = new Moment(0, 0, 0);

  public Moment halfwayTo(Moment later) {
    return new Moment(
        (transactions + later.transactions) / 2,
        (work + later.work) / 2,
        (seconds + later.seconds) / 2);
  }
}
