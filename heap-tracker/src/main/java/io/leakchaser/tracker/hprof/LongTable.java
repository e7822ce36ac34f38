package io.leakchaser.tracker.hprof;

import java.io.IOException;

/** A growing hash table in scratch space, from a long to a long that is not zero. */
final class LongTable {
  private static final int ROW_BYTES = 2 * Long.BYTES;
  private static final int VALUE = Long.BYTES;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final Scratch scratch;
  // Each row is a key and its value. A row whose value is zero is free.
  private MappedBytes rows;
  private int bits = 8;
  private long count;

  LongTable(Scratch scratch) throws IOException {
    this.scratch = scratch;
    rows = scratch.allocate((long) ROW_BYTES << bits);
  }

  /** The key's value, or zero if it is absent. */
  long get(long key) {
    return rows.getLong(rowOf(key) + VALUE);
  }

  void put(long key, long value) throws IOException {
    long row = rowOf(key);
    boolean isNew = rows.getLong(row + VALUE) == 0;
    write(row, key, value);
    if (isNew && ++count > 1L << (bits - 1)) {
      grow();
    }
  }

  /** The key's row, or the free one where it belongs. */
  private long rowOf(long key) {
    long hash = key * GOLDEN_RATIO;
    hash = (hash ^ (hash >>> 32)) * GOLDEN_RATIO;
    long row = (hash >>> (Long.SIZE - bits)) * ROW_BYTES;
    while (rows.getLong(row) != key && rows.getLong(row + VALUE) != 0) {
      row = (row + ROW_BYTES) & (rows.size() - 1);
    }
    return row;
  }

  private void write(long row, long key, long value) {
    rows.putLong(row, key);
    rows.putLong(row + VALUE, value);
  }

  private void grow() throws IOException {
    MappedBytes old = rows;
    rows = scratch.allocate(old.size() * 2);
    bits++;
    for (long row = 0; row < old.size(); row += ROW_BYTES) {
      long key = old.getLong(row);
      long value = old.getLong(row + VALUE);
      if (value != 0) {
        write(rowOf(key), key, value);
      }
    }
  }
}
