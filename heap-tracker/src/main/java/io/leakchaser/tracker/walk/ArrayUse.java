package io.leakchaser.tracker.walk;

import static io.leakchaser.tracker.walk.RawAccess.UNSAFE;

/** Tells how much of a live array is in use. */
final class ArrayUse {
  /** The end of the data is found to within one of so many parts of the array. */
  private static final int PARTS = 1 << 10;

  private static final int FEWEST_BYTES_OF_A_PART = 64;

  private ArrayUse() {}

  /**
   * The bytes of a primitive array up to its last that is not zero, but at least half of them.
   *
   * @param end the array's size in bytes with its header, rounded down to whole words
   */
  static long bytes(Object array, long end) {
    long step = Math.max(FEWEST_BYTES_OF_A_PART, end / PARTS) & -Long.BYTES;
    long used = end;
    while (used > end / 2 && UNSAFE.getLong(array, used - Long.BYTES) == 0) {
      used -= step;
    }
    return Math.max(used, end / 2);
  }

  /** How many of these slots are not null. */
  static int filled(Object[] array, int from, int to) {
    int filled = 0;
    for (int index = from; index < to; index++) {
      filled += array[index] == null ? 0 : 1;
    }
    return filled;
  }
}
