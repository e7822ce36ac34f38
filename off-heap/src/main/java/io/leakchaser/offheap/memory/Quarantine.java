package io.leakchaser.offheap.memory;

import org.jspecify.annotations.Nullable;

/** The freed blocks that are held back, oldest first. */
final class Quarantine {
  /** The limit in bytes also limits the count, as each block has an entry on the heap. */
  private static final int LEAST_CHARGE = 256;

  private static final int MOST_BLOCKS = 1 << 16;

  private final long limit;
  private final @Nullable GuardedBlock[] ring;
  private int oldest;
  private int count;
  private long bytes;

  Quarantine(long limit, int mostBlocks) {
    this.limit = limit;
    ring =
        new GuardedBlock[(int) Math.min(Math.min(MOST_BLOCKS, mostBlocks), limit / LEAST_CHARGE)];
  }

  /** Returns a block that has to leave, if any. More may have to: see {@link #takeExcess}. */
  synchronized @Nullable GuardedBlock add(GuardedBlock block) {
    GuardedBlock leaving = count == ring.length ? take() : null;
    ring[(oldest + count++) % ring.length] = block;
    bytes += block.size;
    return leaving != null ? leaving : takeExcess(1);
  }

  /** The oldest block, if the limit is exceeded and more than {@code spared} blocks are here. */
  synchronized @Nullable GuardedBlock takeExcess(int spared) {
    return bytes > limit && count > spared ? take() : null;
  }

  synchronized @Nullable GuardedBlock take() {
    GuardedBlock block = ring[oldest];
    if (block != null) {
      ring[oldest] = null;
      oldest = (oldest + 1) % ring.length;
      count--;
      bytes -= block.size;
    }
    return block;
  }
}
