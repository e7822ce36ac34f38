package io.leakchaser.tracker.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A heap dump that was analysed.
 *
 * @param file its name, with as much of its folder as tells it from the other dump
 * @param time in ISO 8601
 * @param otherBytes the size of the objects that have no strong path
 * @param outOfMemory set if an {@link OutOfMemoryError} caused the dump
 */
public record Dump(
    String file,
    String time,
    long liveObjects,
    long liveBytes,
    long otherBytes,
    @Nullable OutOfMemory outOfMemory) {

  /**
   * What ran out, in which thread, and where.
   *
   * @param pool heap or metaspace; null in the reports of older versions
   * @param oversized whether the heap had room, but not for this one allocation
   * @param heapLimit the heap's maximum, where the dump tells it
   * @param frames with recursion folded
   * @param ownCode the vendors in the stack that are the application itself
   * @param stack the innermost frames as they are
   */
  public record OutOfMemory(
      @Nullable String pool,
      boolean oversized,
      @Nullable Long heapLimit,
      String thread,
      List<StackFrame> frames,
      List<String> ownCode,
      List<String> stack) {

    public boolean isOfMetaspace() {
      return Finding.METASPACE.equals(pool);
    }

    OutOfMemory inThread(String name) {
      return new OutOfMemory(pool, oversized, heapLimit, name, frames, ownCode, stack);
    }
  }
}
