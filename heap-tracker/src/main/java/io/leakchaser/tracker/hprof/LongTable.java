package io.leakchaser.tracker.hprof;

import java.io.IOException;

/** A growing hash table in scratch space, from a long to a long that is not zero. */
final class LongTable {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final Scratch scratch;

  // Each row is a key and then its value. A row whose value is zero is free.
  private Longs rows;
  private int bits = 8;
  private long count;

  LongTable(Scratch scratch) throws IOException {
    this.scratch = scratch;
    rows = scratch.longs(2L << bits);
  }

  /** The key's value, or zero if it is absent. */
  long get(long key) {
    return rows.get(rowOf(key) + 1);
  }

  void put(long key, long value) throws IOException {
    long row = rowOf(key);
    boolean isNew = rows.get(row + 1) == 0;
    write(row, key, value);
    if (isNew && ++count > 1L << (bits - 1)) {
      grow();
    }
  }

  /** The key's row, or the free one where it belongs. */
  private long rowOf(long key) {
    long hash = key * GOLDEN_RATIO;
    hash = (hash ^ (hash >>> 32)) * GOLDEN_RATIO;
    long row = 2 * (hash >>> (Long.SIZE - bits));
    while (rows.get(row) != key && rows.get(row + 1) != 0) {
      row = (row + 2) & ((2L << bits) - 1);
    }
    return row;
  }

  private void write(long row, long key, long value) {
    rows.set(row, key);
    rows.set(row + 1, value);
  }

  private void grow() throws IOException {
    Longs old = rows;
    rows = scratch.longs(2L << ++bits);
    for (long row = 0; row < old.size(); row += 2) {
      if (old.get(row + 1) != 0) {
        write(rowOf(old.get(row)), old.get(row), old.get(row + 1));
      }
    }
    scratch.takeBack(old);
  }
}
