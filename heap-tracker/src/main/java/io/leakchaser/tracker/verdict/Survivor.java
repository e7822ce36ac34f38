package io.leakchaser.tracker.verdict;

/**
 * A tracked object that is still alive.
 *
 * @param type the number of its transaction's type, or {@link #UNOWNED}
 * @param ordinal how many transactions of that type came before its own
 * @param weight how many objects it stands for, in units of the most that any of its site does.
 *     Otherwise one lucky sample of a hot site would outweigh all the others.
 * @param siteStart the work done when its site first allocated
 */
public record Survivor(
    Moment birth, int type, long ordinal, double weight, int site, float siteStart) {
  public static final int UNOWNED = -1;
}
