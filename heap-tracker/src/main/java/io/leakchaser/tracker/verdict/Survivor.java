package io.leakchaser.tracker.verdict;

/**
 * A tracked object that is still alive.
 *
 * @param type the number of its transaction's type, or {@link #UNOWNED}
 * @param ordinal how many transactions of that type came before its own
 * @param weight its importance beside the holder's other survivors
 * @param bytes about how much memory it stands for
 */
public record Survivor(
    Moment birth, int type, long ordinal, double weight, double bytes, Origin origin) {
  public static final int UNOWNED = -1;

  public boolean isOwned() {
    return type != UNOWNED;
  }

  /**
   * Its place among all that its site has made, living or dead.
   *
   * @param siteStart the work done when the site first allocated
   * @param earlier how many objects the site had made before
   * @param objects how many of the site's objects it stands for
   */
  public record Origin(int site, float siteStart, float earlier, float objects) {}
}
