package io.leakchaser.offheap.memory;

import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.track.Tracked;
import org.jspecify.annotations.Nullable;

/** A block or handle that has a record in the ledger. */
final class TrackedBlock extends AddressTable.Entry<TrackedBlock> {
  /** The record refers to it weakly, so it lives exactly as long as this entry. */
  final Block standIn;

  volatile @Nullable Tracked record;
  private @Nullable Throwable unread = new Throwable();

  TrackedBlock(long address, long size) {
    super(address, size);
    standIn = new Block(address, size);
  }

  /** Its allocation stack, for the first caller only. */
  synchronized @Nullable Throwable takeStack() {
    Throwable taken = unread;
    unread = null;
    return taken;
  }
}
