package io.leakchaser.agent;

import io.leakchaser.tracker.check.Heap;
import io.leakchaser.tracker.live.Ledger;

/** Clears the dead among the records when they crowd the ledger, so that none need be thinned. */
final class Relief {
  private static final long FIRST_CREDIT_NANOS = 20_000_000_000L;

  /** Beyond this share of the time, losing exactness is the lesser harm. */
  private static final double MOST_SHARE = 0.25;

  private static final long FIRST_CREDIT_NANOS_FOR_SAMPLES = 10_000_000_000L;
  private static final double MOST_SHARE_FOR_SAMPLES = 0.003;

  private final Ledger ledger;
  private final Heap heap;
  private final long started = System.nanoTime();

  /** Guarded by the ledger, which calls {@link #collect} while it is locked. */
  private long spent;

  Relief(Ledger ledger, Heap heap) {
    this.ledger = ledger;
    this.heap = heap;
  }

  /** For application threads, which wait here rather than outrun the housekeeper. */
  void ifCrowded() {
    if (ledger.isCrowded()) {
      makeRoom();
    }
  }

  void makeRoom() {
    ledger.makeRoom(this::collect);
  }

  private boolean collect(boolean forExactRecords) {
    long before = System.nanoTime();
    double allowed =
        forExactRecords
            ? FIRST_CREDIT_NANOS + MOST_SHARE * (before - started)
            : FIRST_CREDIT_NANOS_FOR_SAMPLES + MOST_SHARE_FOR_SAMPLES * (before - started);
    if (spent > allowed || !(forExactRecords || heap.hoardsWeakReferents())) {
      return false;
    }
    boolean collected = heap.collect();
    spent += System.nanoTime() - before;
    return collected;
  }
}
