package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.IntTable;
import java.util.Arrays;

/** A table on the Java heap. */
final class HeapInts implements IntTable {
  private final int[] values;

  HeapInts(int size) {
    values = new int[size];
  }

  @Override
  public int get(int index) {
    return values[index];
  }

  @Override
  public void set(int index, int value) {
    values[index] = value;
  }

  @Override
  public void clear() {
    Arrays.fill(values, 0);
  }
}
