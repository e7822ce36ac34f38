package io.leakchaser.offheap.memory;

import io.leakchaser.tracker.report.Corruption;
import org.jspecify.annotations.Nullable;

/** A block between two zones. Its monitor keeps it from being released while it is verified. */
final class GuardedBlock extends AddressTable.Entry<GuardedBlock> {
  private final long ordinal;
  final @Nullable CapturedStack allocated;

  /** Set from the first free on. */
  @Nullable Checkpoint freed;

  @Nullable Checkpoint verified;

  /** Whether its memory is no longer ours to read. */
  boolean released;

  /** Whether damage reached a zone's far end, and so perhaps malloc's own data. */
  boolean breached;

  /** A bit for each fault that it has been reported for. */
  int reported;

  GuardedBlock(long address, long size, long ordinal, @Nullable CapturedStack allocated) {
    super(address, size);
    this.ordinal = ordinal;
    this.allocated = allocated;
  }

  Checkpoint lastIntact() {
    return verified == null ? new Checkpoint(Corruption.ALLOCATION, ordinal, null) : verified;
  }

  synchronized void readStacks() {
    CapturedStack.read(allocated);
    CapturedStack.read(freed == null ? null : freed.trace());
    CapturedStack.read(verified == null ? null : verified.trace());
  }
}
