package io.leakchaser.offheap.memory;

/**
 * Limits how many guarded blocks get a stack, since a stack costs more than the guards do. Threads
 * use it without synchronisation, since a lost update only moves a stack.
 */
final class StackRateLimit {
  private static final int MOST_CREDIT = 10_000;
  private static final int CREDIT_PER_SECOND = 2_000;
  private static final int FIRST_OF_A_SIZE = 4;

  private final byte[] seenOfSize = new byte[4_093];
  private volatile boolean unlimited;
  private int credit = MOST_CREDIT;

  StackRateLimit(boolean unlimited) {
    this.unlimited = unlimited;
  }

  boolean allows(long size) {
    int slot = (int) (size % seenOfSize.length);
    if (seenOfSize[slot] < FIRST_OF_A_SIZE) {
      seenOfSize[slot]++;
      return true;
    }
    if (credit > 0) {
      credit--;
      return true;
    }
    return unlimited;
  }

  void secondPassed() {
    credit = Math.min(MOST_CREDIT, credit + CREDIT_PER_SECOND);
  }

  /** Gives every block a stack from now on, so that the next fault has them. */
  void lift() {
    unlimited = true;
  }
}
