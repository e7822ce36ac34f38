package io.leakchaser.tracker.walk;

import java.io.FileDescriptor;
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
  private final long[] sizes;
  private final List<Owned> owned = new ArrayList<>();

  /** The addresses must be in ascending order. An owner has exactly one of them. */
  public Addresses(long... sorted) {
    this(sorted, new long[sorted.length]);
  }

  /** An owner may point anywhere into its block, as a library may put a header before its data. */
  public Addresses(long[] sorted, long[] sizes) {
    this.sorted = sorted.clone();
    this.sizes = sizes.clone();
  }

  /** What stands for a file descriptor's number among the addresses. */
  public static long ofDescriptor(long descriptor) {
    return LOWEST + descriptor;
  }

  void search(int number, Object object, LiveClass type) {
    for (int i = 0; sorted.length > 0 && i < type.longs.length; i++) {
      note(number, RawAccess.integral(object, type.longs[i], 'J'));
    }
    if (sorted.length > 0 && object instanceof FileDescriptor) {
      note(
          number,
          ofDescriptor(
              RawAccess.integral(
                  object, RawAccess.UNSAFE.objectFieldOffset(FileDescriptor.class, "fd"), 'I')));
    }
  }

  private void note(int number, long value) {
    int found = value < LOWEST ? -1 : Arrays.binarySearch(sorted, value);
    int index = found >= 0 ? found : -found - 2;
    if (found >= 0 || (index >= 0 && value - sorted[index] < sizes[index])) {
      owned.add(new Owned(index, number));
    }
  }

  /** What the walk has found. */
  public List<Owned> owned() {
    return owned;
  }
}
