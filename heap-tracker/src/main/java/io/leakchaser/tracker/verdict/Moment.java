package io.leakchaser.tracker.verdict;

/**
 * A point of the run, by three clocks.
 *
 * @param transactions how many transactions have ended
 * @param work about how many bytes the application has allocated, with at most 4 KB for an array of
 *     references. Unlike time, it ignores idleness and the JIT's warm-up.
 */
public record Moment(long transactions, float work, float seconds) {
  public static final Moment START = new Moment(0, 0, 0);
}
