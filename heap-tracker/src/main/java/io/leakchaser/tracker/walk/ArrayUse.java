package io.leakchaser.tracker.walk;

import java.lang.reflect.Array;

/** Tells how much of a live array is in use. */
final class ArrayUse {
  private ArrayUse() {}

  /** The elements that are not null or, for primitives, all up to the last that is not zero. */
  static int of(Object array, Pace pace) {
    if (array instanceof Object[] elements) {
      int used = 0;
      for (Object element : elements) {
        pace.step();
        used += element == null ? 0 : 1;
      }
      return used;
    }
    int used = Array.getLength(array);
    while (used > 0 && isZero(array, used - 1)) {
      pace.step();
      used--;
    }
    return used;
  }

  private static boolean isZero(Object array, int index) {
    if (array instanceof byte[] bytes) {
      return bytes[index] == 0;
    } else if (array instanceof char[] chars) {
      return chars[index] == 0;
    } else if (array instanceof int[] ints) {
      return ints[index] == 0;
    } else if (array instanceof long[] longs) {
      return longs[index] == 0;
    } else if (array instanceof double[] doubles) {
      return doubles[index] == 0;
    } else if (array instanceof float[] floats) {
      return floats[index] == 0;
    } else if (array instanceof short[] shorts) {
      return shorts[index] == 0;
    }
    return !((boolean[]) array)[index];
  }
}
