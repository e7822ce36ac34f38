package io.leakchaser.agent;

import io.leakchaser.tracker.check.Heap;
import io.leakchaser.tracker.live.Ledger;

/** Clears the dead among the records when they crowd the ledger, so that none need be thinned. */
final class Relief implements Ledger.Collector {
  private static final long SMALL_HEAP = 256L << 20;

  private final Ledger ledger;
  private final Heap heap;
  private final boolean collectsForSamples;
  private final long started = System.nanoTime();

  /** Guarded by the ledger, which calls {@link #collect} while it is locked. */
  private double spentSeconds;

  Relief(Ledger ledger, Heap heap, boolean collectsForSamples) {
    this.ledger = ledger;
    this.heap = heap;
    this.collectsForSamples = collectsForSamples;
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
  public boolean isConcurrent() {
    return heap.hoardsWeakReferents();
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
    if (!collectsForSamples) {
      return 0;
    }
    if (heap.hoardsWeakReferents()) {
      return 10 + 0.003 * elapsed;
    }
    // A short run has no other chance to get a dense sample. A long one needs no such pause.
    return elapsed < 30 && isHeapSmall() ? 2 : 0;
  }
}
