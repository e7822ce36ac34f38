package io.leakchaser.tracker.walk;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the objects that have one of some native addresses in a field, and so own that memory. */
public final class Addresses {
  /** A smaller handle is an index or a counter, and would be found in unrelated fields. */
  public static final long LOWEST = 1 << 20;

  /** An object of the graph that has the address at this index. */
  public record Owned(int index, int owner) {}

  private final long[] sorted;
  private final List<Owned> owned = new ArrayList<>();

  /** The addresses must be in ascending order. */
  public Addresses(long... sorted) {
    this.sorted = sorted.clone();
  }

  void search(int number, Object object, LiveClass type) {
    for (int i = 0; sorted.length > 0 && i < type.longs.length; i++) {
      long value = RawAccess.integral(object, type.longs[i], 'J');
      int index = value < LOWEST ? -1 : Arrays.binarySearch(sorted, value);
      if (index >= 0) {
        owned.add(new Owned(index, number));
      }
    }
  }

  /** What the walk has found. */
  public List<Owned> owned() {
    return owned;
  }
}
