package io.leakchaser.tracker.walk;

import static io.leakchaser.tracker.walk.RawAccess.UNSAFE;

import io.leakchaser.tracker.graph.IntTable;
import java.util.Objects;

/** A table outside the heap, which is short when it leaks. */
final class NativeInts implements IntTable {
  /** The JVM cannot reach a safepoint while memory is being zeroed. */
  private static final int ZEROED_AT_ONCE = 1 << 13;

  private final long start;
  private int capacity;
  private int zeroed;

  NativeInts(long start, int capacity) {
    this.start = start;
    this.capacity = capacity;
  }

  // Both are short enough for the quick compiler to inline.

  @Override
  public int get(int index) {
    return index >= 0 && index < zeroed ? UNSAFE.getInt(null, at(index)) : 0;
  }

  @Override
  public void set(int index, int value) {
    if (index < 0 || index >= zeroed) {
      zeroUpTo(index);
    }
    UNSAFE.putInt(null, at(index), value);
  }

  private long at(int index) {
    return start + (long) index * Integer.BYTES;
  }

  private void zeroUpTo(int index) {
    Objects.checkIndex(index, capacity);
    while (zeroed <= index) {
      int more = Math.min(ZEROED_AT_ONCE, capacity - zeroed);
      UNSAFE.setMemory(at(zeroed), (long) more * Integer.BYTES, (byte) 0);
      zeroed += more;
    }
  }

  @Override
  public void clear() {
    zeroed = 0;
  }

  /** Before its memory is freed, so that a late use cannot crash the JVM. */
  void close() {
    zeroed = 0;
    capacity = 0;
  }
}
