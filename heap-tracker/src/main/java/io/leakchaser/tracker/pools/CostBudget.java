package io.leakchaser.tracker.pools;

import java.util.function.LongSupplier;

/** Spaces out a reading whose cost grows with what it counts. */
public final class CostBudget {
  /** The reading gets one part in so many of the time. */
  private static final int SHARE = 1000;

  private final LongSupplier nanos;
  private final long longestNanos;
  private long began;
  private long lastCost;
  private long cost;

  /** A reading that has come to take longer than this is never made again. */
  public CostBudget(LongSupplier nanos, long longestNanos) {
    this.nanos = nanos;
    this.longestNanos = longestNanos;
  }

  /** Whether to read now. If so, {@link #end} must follow. */
  public boolean begin() {
    long now = nanos.getAsLong();
    if (cost > longestNanos || (cost > 0 && now - began < cost * SHARE)) {
      return false;
    }
    began = now;
    return true;
  }

  public void end() {
    long took = nanos.getAsLong() - began;
    // One slow reading may only mean that the thread had to wait for a processor.
    cost = Math.min(took, lastCost);
    lastCost = took;
  }
}
