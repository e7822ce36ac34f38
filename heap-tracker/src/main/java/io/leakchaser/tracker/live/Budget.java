package io.leakchaser.tracker.live;

/**
 * How the memory limit is shared out: half to records, an eighth each to sites and unread stacks,
 * and the rest to read stacks and to what a check needs.
 */
record Budget(int records, int sites, int unreadStacks) {
  private static final int RECORD_BYTES = 80;
  private static final int SITE_BYTES = 72;
  private static final int UNREAD_STACK_BYTES = 1_500;

  static Budget of(long bytes) {
    return new Budget(
        (int) Math.min(1 << 28, bytes / 2 / RECORD_BYTES),
        (int) Math.min(1 << 20, bytes / 8 / SITE_BYTES),
        (int) Math.min(1 << 16, bytes / 8 / UNREAD_STACK_BYTES));
  }

  /** From here on the ledger makes room, while the hooks can still go on. */
  int crowded() {
    return records / 4 * 3;
  }
}
