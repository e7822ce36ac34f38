package io.leakchaser.tracker.walk;

import org.jspecify.annotations.Nullable;

/** Goes through each array in an order whose every beginning is spread evenly over the array. */
final class ArrayCursors {
  private static final int ALL_PARTS = 1 << Short.SIZE;

  private final NativeInts turns = new NativeInts();
  private final Pace pace;

  ArrayCursors(Pace pace) {
    this.pace = pace;
  }

  /** The next element that is not null, or null at the end. */
  @Nullable Object next(int number, Object[] array) {
    int bits = bitsFor(array);
    int turn = turns.get(number);
    Object element = null;
    for (; element == null && turn < 1L << bits && turn < Integer.MAX_VALUE; turn++) {
      pace.step();
      // The turn's bits backwards: 0, a half, a quarter, three quarters and so on.
      int index = Integer.reverse(turn) >>> (Integer.SIZE - bits);
      element = index < array.length ? array[index] : null;
    }
    turns.set(number, turn);
    return element;
  }

  /** How many of 65,536 parts of the array are still to come. */
  int partsLeft(int number, Object[] array) {
    return ALL_PARTS - (int) (((long) turns.get(number) * ALL_PARTS) >> bitsFor(array));
  }

  private static int bitsFor(Object[] array) {
    return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, array.length) - 1));
  }

  void release() {
    turns.clear();
  }
}
