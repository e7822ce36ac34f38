package io.leakchaser.tracker.walk;

import java.util.ArrayList;
import java.util.List;

/** The memory of one walk. It becomes resident as it is written, and all goes back at once. */
final class NativeTables {
  /** glibc keeps a smaller block for itself when it is freed. */
  private static final long LEAST_BLOCK_BYTES = 33 << 20;

  private final List<NativeInts> tables = new ArrayList<>();
  private final long[] blocks = new long[32];
  private int blockCount;
  private long next;
  private long end;

  NativeInts newTable(int capacity) {
    long bytes = (long) capacity * Integer.BYTES;
    if (next + bytes > end) {
      long size = Math.max(LEAST_BLOCK_BYTES, bytes);
      blocks[blockCount] = RawAccess.UNSAFE.allocateMemory(size);
      next = blocks[blockCount++];
      end = next + size;
    }
    NativeInts table = new NativeInts(next, capacity);
    tables.add(table);
    next += bytes;
    return table;
  }

  /** It allocates nothing, as the heap may have run out. */
  void free() {
    for (int i = 0; i < tables.size(); i++) {
      tables.get(i).close();
    }
    while (blockCount > 0) {
      RawAccess.UNSAFE.freeMemory(blocks[--blockCount]);
    }
    end = 0;
  }
}
