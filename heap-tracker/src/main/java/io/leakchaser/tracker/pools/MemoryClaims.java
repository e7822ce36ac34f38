package io.leakchaser.tracker.pools;

import io.leakchaser.tracker.pools.ProcessMemory.Part;
import java.util.ArrayList;
import java.util.List;

/**
 * Divides the resident memory. Much is known only by its size, and need not all be resident, so the
 * surest claims come first and each gets no more than is left.
 */
public final class MemoryClaims {
  public static final String CODE = "code";
  public static final String KEPT_FREE = "allocator-free";
  public static final String UNEXPLAINED = "unexplained";

  private final List<Part> parts = new ArrayList<>();
  private long left;

  public MemoryClaims(long resident) {
    left = resident;
  }

  public void claim(String name, long bytes) {
    long granted = Math.min(bytes, left);
    if (granted > 0) {
      parts.add(new Part(name, granted));
      left -= granted;
    }
  }

  /** They add up to the resident memory. */
  public List<Part> parts() {
    claim(UNEXPLAINED, left);
    return List.copyOf(parts);
  }
}
