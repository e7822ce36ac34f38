package io.leakchaser.tracker.hprof;

import java.io.IOException;

/**
 * Numbers the objects' ids densely, in constant time and with no sorting.
 *
 * <p>Ids are addresses, so they cluster. One row describes 512 bytes of the dumped heap: a bit for
 * each address where an object starts, and the number of the first such object. That takes a few
 * bytes for each object, and neighbours in the heap share a cache line.
 */
final class ObjectNumbers {
  /** The bits of an id that choose one of a block's 64 aligned addresses. */
  private static final long WITHIN_BLOCK = 63 << 3;

  private static final int STARTS = 0;
  private static final int FIRST_NUMBER_PLUS_ONE = 1;

  private final LongTable blocks;
  private int size;
  private int numbered;

  ObjectNumbers(Scratch scratch) throws IOException {
    blocks = new LongTable(scratch, 2);
  }

  /** All ids are added before any is assigned its number. */
  void add(long id) throws IOException {
    long starts = blocks.get(block(id));
    if ((starts & bit(id)) == 0) {
      if (size == Integer.MAX_VALUE) {
        throw new IOException(
            "The heap dump has more than " + size + " objects, too many to number");
      }
      size++;
      blocks.put(block(id), starts | bit(id));
    }
  }

  /** Numbers blocks as they come, so that numbers follow the order of the file. */
  int assign(long id) {
    long row = blocks.row(block(id));
    if (blocks.column(row, FIRST_NUMBER_PLUS_ONE) == 0) {
      blocks.setColumn(row, FIRST_NUMBER_PLUS_ONE, numbered + 1L);
      numbered += Long.bitCount(blocks.column(row, STARTS));
    }
    return numberIn(row, id);
  }

  /** The id's number, or {@link HeapDump#NONE} for null and for what is not in the dump. */
  int numberOf(long id) {
    long row = id == 0 ? LongTable.ABSENT : blocks.row(block(id));
    return row == LongTable.ABSENT ? HeapDump.NONE : numberIn(row, id);
  }

  int size() {
    return size;
  }

  void release() {
    blocks.release();
  }

  private int numberIn(long row, long id) {
    long starts = blocks.column(row, STARTS);
    if ((starts & bit(id)) == 0) {
      return HeapDump.NONE;
    }
    return (int) blocks.column(row, FIRST_NUMBER_PLUS_ONE)
        - 1
        + Long.bitCount(starts & (bit(id) - 1));
  }

  private static long block(long id) {
    return id & ~WITHIN_BLOCK;
  }

  private static long bit(long id) {
    return 1L << ((id & WITHIN_BLOCK) >>> 3);
  }
}
