package io.leakchaser.tracker.hprof;

import java.io.IOException;

/** A growing hash table in scratch space, from a long to a fixed number of longs. */
final class LongTable {
  /** The row of a key that is not in the table. */
  static final long ABSENT = -1;

  private static final int FIRST_BITS = 8;

  private final Scratch scratch;
  private final int rowBytes;
  // Each row is a key and its columns. A row whose first column is zero is free.
  private MappedBytes rows;
  private int bits = FIRST_BITS;
  private long count;

  LongTable(Scratch scratch, int columns) throws IOException {
    this.scratch = scratch;
    rowBytes = (1 + columns) * Long.BYTES;
    rows = scratch.allocate((long) rowBytes << bits);
  }

  /** The key's first column, or zero if it is absent. */
  long get(long key) {
    return column(probe(key), 0);
  }

  /** Sets the key's first column to a value other than zero. Rows found earlier may move. */
  void put(long key, long value) throws IOException {
    long row = probe(key);
    boolean isNew = column(row, 0) == 0;
    rows.putLong(row, key);
    setColumn(row, 0, value);
    if (isNew && ++count > 1L << (bits - 1)) {
      grow();
    }
  }

  long row(long key) {
    long row = probe(key);
    return column(row, 0) == 0 ? ABSENT : row;
  }

  long column(long row, int column) {
    return rows.getLong(row + (1L + column) * Long.BYTES);
  }

  void setColumn(long row, int column, long value) {
    rows.putLong(row + (1L + column) * Long.BYTES, value);
  }

  void release() {
    rows.release();
  }

  /** The key's row, or the free one where it belongs. */
  private long probe(long key) {
    long hash = key * 0x9E3779B97F4A7C15L;
    hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
    long row = (hash >>> (Long.SIZE - bits)) * rowBytes;
    while (rows.getLong(row) != key && column(row, 0) != 0) {
      row += rowBytes;
      if (row == rows.size()) {
        row = 0;
      }
    }
    return row;
  }

  private void grow() throws IOException {
    MappedBytes old = rows;
    rows = scratch.allocate(old.size() * 2);
    bits++;
    for (long from = 0; from < old.size(); from += rowBytes) {
      if (old.getLong(from + Long.BYTES) != 0) {
        long to = probe(old.getLong(from));
        for (int i = 0; i < rowBytes; i += Long.BYTES) {
          rows.putLong(to + i, old.getLong(from + i));
        }
      }
    }
  }
}
