package io.leakchaser.offheap.memory;

import io.leakchaser.tracker.offheap.NativeAllocations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stack at the point where this object was created. Until it is turned into text, it is large
 * and keeps classes alive.
 */
final class CapturedStack {
  private @Nullable Throwable taken = new Throwable();
  private List<String> frames = List.of();

  static List<String> read(@Nullable CapturedStack trace) {
    return trace == null ? List.of() : trace.read();
  }

  private synchronized List<String> read() {
    if (taken != null) {
      frames = NativeAllocations.read(taken);
      taken = null;
    }
    return frames;
  }
}
