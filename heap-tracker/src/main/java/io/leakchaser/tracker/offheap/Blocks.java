package io.leakchaser.tracker.offheap;

import io.leakchaser.tracker.live.NativeAllocations;
import io.leakchaser.tracker.live.Site;
import io.leakchaser.tracker.live.Tracked;
import org.jspecify.annotations.Nullable;

/** The tracked blocks, or handles, that have not been given back. */
public final class Blocks {
  private final NativeAllocations allocations;
  private final AddressTable<Block> table = new AddressTable<>();

  public Blocks(NativeAllocations allocations) {
    this.allocations = allocations;
  }

  /** The acquirer is the method that returned a handle; null for a block. */
  public void allocated(long address, long size, @Nullable String acquirer) {
    // An address that comes again was freed where we could not see it.
    freed(address);
    Site site = allocations.siteOf(size, acquirer);
    float weight = allocations.sample(site);
    if (weight > 0) {
      Block block = new Block(address, size);
      block.record = allocations.track(block, site, weight);
      if (block.record != null) {
        table.add(block);
      }
    }
  }

  /** To be called before the address can be handed out again. */
  public void freed(long address) {
    Block block = table.get(address);
    if (block != null) {
      table.remove(block);
      Tracked record = block.record;
      if (record != null) {
        record.clear();
      }
    }
  }

  /** Forgets the blocks that the ledger has thinned out of its sample. */
  public void sweep() {
    table.forEach(
        block -> {
          Tracked record = block.record;
          if (record != null && record.isCleared()) {
            table.remove(block);
          }
        });
  }
}
