package io.leakchaser.tracker.hprof;

import java.io.IOException;

/**
 * Numbers the objects' ids densely, in constant time and with no sorting.
 *
 * <p>Ids are addresses, so they cluster. A small hash table finds an id's 64 KB region, which is an
 * array of blocks. A block describes 512 bytes: a bit for each address where an object starts, and
 * the number of the first such object. All of it takes 3% of the dumped heap, so much of it stays
 * in the processor's cache.
 */
final class ObjectNumbers {
  // An id is: region | block:7 | address:6 | 3 bits that are zero if aligned, and part of the
  // region.
  private static final int ADDRESS_SHIFT = 3;
  private static final int BLOCK_SHIFT = 9;
  private static final int BLOCKS_IN_REGION = 128;
  private static final long WITHIN_REGION = 0xFFF8;

  // A block is two longs: the starts, then the first number plus one.
  private static final int BLOCK_BYTES = 2 * Long.BYTES;
  private static final int FIRST_NUMBER = Long.BYTES;
  private static final int REGION_BYTES = BLOCKS_IN_REGION * BLOCK_BYTES;

  private final Scratch scratch;
  private final LongTable regions;
  // The region at position zero stays empty, and answers for all that are absent.
  private MappedBytes blocks;
  private long nextRegion = REGION_BYTES;
  private int size;
  private int numbered;

  ObjectNumbers(Scratch scratch) throws IOException {
    this.scratch = scratch;
    regions = new LongTable(scratch);
    blocks = scratch.allocate(16L * REGION_BYTES);
  }

  /** All ids are added before any is assigned its number. */
  void add(long id) throws IOException {
    long block = blockOf(id);
    if (block < REGION_BYTES) {
      block += addRegion(id);
    }
    long starts = blocks.getLong(block);
    if ((starts & bit(id)) == 0) {
      if (size == Integer.MAX_VALUE) {
        throw new IOException(
            "The heap dump has more than " + size + " objects, too many to number");
      }
      size++;
      blocks.putLong(block, starts | bit(id));
    }
  }

  /** Numbers blocks as they come, so that numbers follow the order of the file. */
  int assign(long id) {
    long block = blockOf(id);
    if (blocks.getLong(block + FIRST_NUMBER) == 0) {
      blocks.putLong(block + FIRST_NUMBER, numbered + 1L);
      numbered += Long.bitCount(blocks.getLong(block));
    }
    return numberIn(block, id);
  }

  /** The id's number, or {@link HeapDump#NONE} for null and for what is not in the dump. */
  int numberOf(long id) {
    return id == 0 ? HeapDump.NONE : numberIn(blockOf(id), id);
  }

  int size() {
    return size;
  }

  void release() {
    blocks.release();
  }

  private long addRegion(long id) throws IOException {
    long region = nextRegion;
    if (region == blocks.size()) {
      MappedBytes old = blocks;
      blocks = scratch.allocate(old.size() * 2);
      for (long at = 0; at < old.size(); at += BLOCK_BYTES) {
        blocks.putLong(at, old.getLong(at));
      }
    }
    regions.put(id & ~WITHIN_REGION, region);
    nextRegion += REGION_BYTES;
    return region;
  }

  private long blockOf(long id) {
    return regions.get(id & ~WITHIN_REGION) + ((id & WITHIN_REGION) >>> BLOCK_SHIFT) * BLOCK_BYTES;
  }

  private int numberIn(long block, long id) {
    long starts = blocks.getLong(block);
    if ((starts & bit(id)) == 0) {
      return HeapDump.NONE;
    }
    return (int) blocks.getLong(block + FIRST_NUMBER) - 1 + Long.bitCount(starts & (bit(id) - 1));
  }

  private static long bit(long id) {
    return 1L << ((id >>> ADDRESS_SHIFT) & 63);
  }
}
