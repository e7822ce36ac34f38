package io.leakchaser.tracker.offheap;

import io.leakchaser.tracker.live.Tracked;
import org.jspecify.annotations.Nullable;

/** Stands on the heap for a tracked block or handle, from its allocation until it is freed. */
public final class Block extends AddressTable.Entry<Block> {
  /** What reports give as the class of a block that no object owns. */
  public static final String NAME = "off-heap block";

  public static final String HANDLE = "native handle";

  volatile @Nullable Tracked record;
  private @Nullable Throwable unread = new Throwable();

  Block(long address, long size) {
    super(address, size);
  }

  /** Its allocation stack, for the first caller only. */
  synchronized @Nullable Throwable takeStack() {
    Throwable taken = unread;
    unread = null;
    return taken;
  }

  /** Zero for a handle, whose size only its library knows. */
  public long size() {
    return size;
  }
}
