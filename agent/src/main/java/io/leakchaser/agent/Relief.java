package io.leakchaser.agent;

import io.leakchaser.tracker.check.Heap;
import io.leakchaser.tracker.live.Ledger;

/** Clears the dead among records that must not be sampled, when they crowd the ledger. */
final class Relief implements Ledger.Collector {
  private static final long SMALL_HEAP = 256L << 20;

  private final Ledger ledger;
  private final Heap heap;
  private final boolean collectsForInfer;
  private final long started = System.nanoTime();

  /** Guarded by the ledger, which calls {@link #collect} while it is locked. */
  private double spentSeconds;

  Relief(Ledger ledger, Heap heap, boolean collectsForInfer) {
    this.ledger = ledger;
    this.heap = heap;
    this.collectsForInfer = collectsForInfer;
  }

  /** Whether so little is in use that a collection is a short pause. */
  static boolean isHeapSmall() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() < SMALL_HEAP;
  }

  /** For application threads, which wait here rather than outrun the housekeeper. */
  void ifCrowded() {
    if (ledger.isCrowded()) {
      makeRoom();
    }
  }

  void makeRoom() {
    ledger.makeRoom(this);
  }

  @Override
  public boolean collect(boolean forExactRecords) {
    long before = System.nanoTime();
    if (spentSeconds >= allowedSeconds(forExactRecords, (before - started) / 1e9)) {
      return false;
    }
    boolean collected = heap.collect();
    spentSeconds += (System.nanoTime() - before) / 1e9;
    return collected;
  }

  /** Beyond this, thinning is the lesser harm. */
  private double allowedSeconds(boolean forExactRecords, double elapsed) {
    if (forExactRecords) {
      return 20 + 0.25 * elapsed;
    }
    if (!collectsForInfer) {
      return 0;
    }
    // With sampling off, a short run can stay exact at the price of a few short pauses.
    return elapsed < 30 && isHeapSmall() ? 2 : 0;
  }
}
