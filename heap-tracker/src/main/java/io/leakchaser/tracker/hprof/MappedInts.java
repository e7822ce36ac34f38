package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.IntTable;
import java.io.IOException;

/** A fixed number of ints, zero at first, kept off the Java heap. */
final class MappedInts implements IntTable {
  private final MappedBytes bytes;

  MappedInts(Scratch scratch, long size) throws IOException {
    bytes = scratch.allocate(size * Integer.BYTES);
  }

  @Override
  public int get(int index) {
    return bytes.getInt((long) index * Integer.BYTES);
  }

  @Override
  public void set(int index, int value) {
    bytes.putInt((long) index * Integer.BYTES, value);
  }

  @Override
  public void clear() {
    for (long at = 0; at < bytes.size(); at += Integer.BYTES) {
      // Reading first keeps untouched pages clean, so they are not written to the disk again.
      if (bytes.getInt(at) != 0) {
        bytes.putInt(at, 0);
      }
    }
  }
}
