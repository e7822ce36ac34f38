package io.leakchaser.tracker.hprof;

import java.io.IOException;

/**
 * Ranks the objects' ids densely, in constant time and with no sorting.
 *
 * <p>Ids are addresses, so they cluster. A small hash table finds an id's 512 KB region, which is
 * an array of blocks. A block describes 512 bytes: a bit for each address where an object starts,
 * and the rank of the first such object. All of it takes 3% of the dumped heap, so much of it stays
 * in the processor's cache.
 */
final class IdRanks {
  // An id is: region | block:10 | address:6 | 3 bits that are zero if aligned, and part of the
  // region.
  private static final int ADDRESS_SHIFT = 3;
  private static final int BLOCK_SHIFT = 9;
  private static final long WITHIN_REGION = 0x7FFF8;

  // A block is two longs: the starts, then the first rank.
  private static final int REGION_LONGS = 2 * 1024;

  private final Scratch scratch;
  private final LongTable regions;

  // The region at position zero stays empty, and answers for all that are absent.
  private Longs blocks;
  private long nextRegion = REGION_LONGS;

  IdRanks(Scratch scratch) throws IOException {
    this.scratch = scratch;
    regions = new LongTable(scratch);
    blocks = scratch.longs(4L * REGION_LONGS);
  }

  void add(long id) throws IOException {
    long block = blockOf(id);
    if (block < REGION_LONGS) {
      block += addRegion(id);
    }
    blocks.set(block, blocks.get(block) | bit(id));
  }

  /** To be called once all ids have been added. Returns how many there are. */
  int rankAll() throws IOException {
    long count = 0;
    for (long block = REGION_LONGS; block < nextRegion; block += 2) {
      blocks.set(block + 1, count);
      count += Long.bitCount(blocks.get(block));
    }
    if (count >= Integer.MAX_VALUE) {
      throw new IOException("The heap dump has " + count + " objects, too many to number");
    }
    return (int) count;
  }

  /** The id's rank, or {@link HeapDump#NONE} for null and for what is not in the dump. */
  int rankOf(long id) {
    return id == 0 ? HeapDump.NONE : rankIn(blockOf(id), id);
  }

  /** Has no branch, so a loop of it waits for many cache misses at once. */
  int rankIn(long block, long id) {
    long starts = blocks.get(block);
    int rank = (int) blocks.get(block + 1) + Long.bitCount(starts & (bit(id) - 1));
    return rank | (Long.bitCount(starts & bit(id)) - 1);
  }

  private long addRegion(long id) throws IOException {
    long region = nextRegion;
    if (region == blocks.size()) {
      Longs old = blocks;
      blocks = scratch.longs(old.size() * 2);
      for (long block = 0; block < old.size(); block += 2) {
        blocks.set(block, old.get(block));
      }
      scratch.takeBack(old);
    }
    regions.put(id & ~WITHIN_REGION, region);
    nextRegion += REGION_LONGS;
    return region;
  }

  long blockOf(long id) {
    return regions.get(id & ~WITHIN_REGION) + 2 * ((id & WITHIN_REGION) >>> BLOCK_SHIFT);
  }

  private static long bit(long id) {
    return 1L << ((id >>> ADDRESS_SHIFT) & 63);
  }
}
