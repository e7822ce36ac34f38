package io.leakchaser.agent.tracking;

import io.leakchaser.tracker.confirm.StoppedHeap;
import io.leakchaser.tracker.track.Ledger;

/**
 * Keeps the ledger within its memory limit. Samples are simply thinned. Assertions and the objects
 * of CHECK transactions must not be, so a flood of those may force a collection to clear the dead.
 */
public final class LedgerLimiter implements Ledger.Collector {
  // Once forced collections have taken this long, losing exact records is the lesser harm.
  private static final double FIRST_SECONDS = 20;
  private static final double SHARE_OF_THE_RUN = 0.25;

  private final Ledger ledger;
  private final StoppedHeap heap;
  private final long started = System.nanoTime();

  /** Guarded by the ledger, which calls {@link #collect} while it is locked. */
  private double spentSeconds;

  public LedgerLimiter(Ledger ledger, StoppedHeap heap) {
    this.ledger = ledger;
    this.heap = heap;
  }

  /** For application threads, which could otherwise add records faster than they are cleared. */
  void makeIfCrowded() {
    if (ledger.isCrowded()) {
      make();
    }
  }

  void make() {
    ledger.makeRoom(this);
  }

  @Override
  public boolean collect() {
    long before = System.nanoTime();
    if (spentSeconds >= FIRST_SECONDS + SHARE_OF_THE_RUN * (before - started) / 1e9) {
      return false;
    }
    boolean collected = heap.collect();
    spentSeconds += (System.nanoTime() - before) / 1e9;
    return collected;
  }
}
