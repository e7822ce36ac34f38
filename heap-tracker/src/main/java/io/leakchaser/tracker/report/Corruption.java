package io.leakchaser.tracker.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to the first block of a corruption finding. The damage was done between the two
 * points.
 *
 * @param size the bytes that were asked for
 * @param offset of the first changed byte, from the block's start; null for a double free
 * @param lastOffset of the last changed byte
 * @param freeStack of the first free; empty if the block has not been freed
 */
public record Corruption(
    String fault,
    long size,
    @Nullable Long offset,
    @Nullable Long lastOffset,
    List<String> freeStack,
    Point lastIntact,
    Point found) {
  public static final String OVERRUN = "overrun";
  public static final String UNDERRUN = "underrun";
  public static final String DOUBLE_FREE = "double-free";
  public static final String WRITE_AFTER_FREE = "write-after-free";

  public static final String ALLOCATION = "allocation";
  public static final String FREE = "free";
  public static final String RELEASE = "release";
  public static final String PERIODIC = "periodic";
  public static final String REQUEST = "request";
  public static final String CHECK = "check";

  /** An event of the run, and how many blocks had been allocated by then. */
  public record Point(String event, long allocations, List<String> stack) {}
}
