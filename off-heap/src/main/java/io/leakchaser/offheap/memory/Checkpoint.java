package io.leakchaser.offheap.memory;

import io.leakchaser.tracker.report.Corruption;
import org.jspecify.annotations.Nullable;

/** A point of the run at which guards were set or verified. */
record Checkpoint(String event, long allocations, @Nullable CapturedStack trace) {
  Corruption.Point describe() {
    return new Corruption.Point(event, allocations, CapturedStack.read(trace));
  }
}
