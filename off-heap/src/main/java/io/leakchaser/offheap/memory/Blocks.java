package io.leakchaser.offheap.memory;

import io.leakchaser.tracker.offheap.NativeAllocations;
import io.leakchaser.tracker.regions.Stacks;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.track.Site;
import io.leakchaser.tracker.track.Tracked;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The tracked blocks, or handles, that have not been given back. */
public final class Blocks {
  /** A stack takes some kilobytes until it is read. */
  private static final int MOST_UNREAD = 2_000;

  private final AtomicInteger unread = new AtomicInteger();
  private final NativeAllocations allocations;
  private final AddressTable<TrackedBlock> table = new AddressTable<>();

  public Blocks(NativeAllocations allocations) {
    this.allocations = allocations;
  }

  /** The acquirer is the method that returned a handle; null for a block. */
  public void allocated(long address, long size, @Nullable String acquirer) {
    // If the address is known already, its earlier block was freed by code that has no hook.
    freed(address);
    Site site = allocations.siteOf(size, acquirer);
    float weight = allocations.sample(site, size);
    if (weight == 0) {
      return;
    }
    // Our records and stacks must not count as the application's work.
    ThreadState thread = allocations.enter();
    try {
      TrackedBlock block = new TrackedBlock(address, size);
      block.record = allocations.track(thread, block.standIn, site, weight);
      if (block.record != null) {
        table.add(block);
        if (unread.incrementAndGet() > MOST_UNREAD) {
          readStack(block);
        }
      }
    } finally {
      thread.exit();
    }
  }

  /** To be called before the address can be handed out again. */
  public void freed(long address) {
    TrackedBlock block = table.get(address);
    if (block != null) {
      forget(block);
      Tracked record = block.record;
      if (record != null) {
        record.clear();
      }
    }
  }

  /** Forgets the blocks that the ledger has thinned out, and reads the stacks of the rest. */
  public void sweep() {
    table.forEach(
        block -> {
          Tracked record = block.record;
          if (record != null && record.isCleared()) {
            forget(block);
          } else {
            readStack(block);
          }
        });
  }

  private void forget(TrackedBlock block) {
    table.remove(block);
    if (block.takeStack() != null) {
      unread.decrementAndGet();
    }
  }

  /** That is put off, since most blocks are freed before their stack is needed. */
  private void readStack(TrackedBlock block) {
    // A check must not overtake another thread that is still reading.
    synchronized (block) {
      Tracked record = block.record;
      Throwable taken = block.takeStack();
      if (record != null && taken != null) {
        unread.decrementAndGet();
        record.keepStack(Stacks.read(taken));
      }
    }
  }
}
