package io.leakchaser.tracker.offheap;

/**
 * Stands on the heap for a tracked off-heap block or handle, from its allocation until it is freed.
 * A check finds its owner by looking for the address in other objects' fields.
 *
 * @param size zero for a handle, whose size only its library knows
 */
public record Block(long address, long size) {
  /** What reports give as the class of a block that no object owns. */
  public static final String NAME = "off-heap block";

  public static final String HANDLE = "native handle";
}
