package io.leakchaser.tracker.live;

import org.jspecify.annotations.Nullable;

/** Follows, for each site or type, the few longest arrays from one enlargement to the next. */
final class ArrayHistories {
  static final int NONE = -1;
  private static final int SLOTS = 12;
  private static final int LARGEST_FACTOR = 4;

  private ArrayHistories() {}

  /**
   * Returns the slot of the array that a new one replaces. That is the array it was copied from or,
   * if that is unknown, the next shorter one.
   */
  static int slotOfPredecessor(Site site, int length, @Nullable Object source) {
    @Nullable GrowingArray[] slots = site.growing;
    int best = NONE;
    int bestLength = length / LARGEST_FACTOR - 1;
    for (int slot = 0; slots != null && slot < slots.length; slot++) {
      GrowingArray array = slots[slot];
      if (array != null && array.length < length) {
        if (source != null && array.refersTo(source)) {
          return slot;
        }
        // The JVM's samples arrive after a collection, which has cleared what they replaced.
        boolean current = array.sampledByBytes || !array.isCleared();
        if (source == null && array.length > bestLength && current) {
          best = slot;
          bestLength = array.length;
        }
      }
    }
    return best;
  }

  static @Nullable GrowingArray at(Site site, int slot) {
    return slot == NONE || site.growing == null ? null : site.growing[slot];
  }

  /**
   * Puts an array in its predecessor's slot. Without a predecessor, it replaces a dead array or
   * else the shortest.
   */
  static void put(Site site, int slot, GrowingArray array) {
    @Nullable GrowingArray[] slots = site.growing == null ? new GrowingArray[SLOTS] : site.growing;
    if (slot == NONE) {
      slot = 0;
      for (int other = 1; other < SLOTS; other++) {
        if (worth(slots[other]) < worth(slots[slot])) {
          slot = other;
        }
      }
    }
    slots[slot] = array;
    site.growing = slots;
  }

  static void forgetDead(Site site) {
    @Nullable GrowingArray[] slots = site.growing;
    for (int slot = 0; slots != null && slot < slots.length; slot++) {
      GrowingArray array = slots[slot];
      if (array != null && array.isCleared()) {
        slots[slot] = null;
      }
    }
  }

  private static int worth(@Nullable GrowingArray array) {
    return array == null || array.isCleared() ? 0 : array.length;
  }
}
