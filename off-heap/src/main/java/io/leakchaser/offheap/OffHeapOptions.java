package io.leakchaser.offheap;

import java.nio.file.Path;
import java.util.List;

/**
 * The options for what lies beyond the heap.
 *
 * @param leaks whether off-heap blocks are tracked; guards imply it
 * @param zone the bytes on each side of a guarded block
 * @param every how many allocations pass between verifications of all guards; 0 for never
 * @param allStacks whether guards take stacks however fast the blocks come
 * @param quarantine how many freed bytes are held back
 */
public record OffHeapOptions(
    boolean leaks,
    boolean guard,
    int zone,
    long every,
    boolean allStacks,
    long quarantine,
    List<Path> models,
    List<Path> peers) {
  /** Whether the options given leave anything to do. */
  public boolean isOn() {
    return leaks || !models.isEmpty() || !peers.isEmpty();
  }
}
