package io.leakchaser.tracker.live;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Dates the clearing of the application's own references that were sampled. The heap shows only
 * that one is cleared, and not whether its holder has had time to drop it. The ledger's lock guards
 * this class.
 */
final class SampledReferences {
  private static final int MOST = 500;

  private record Waiting(Tracked record, long sinceCollection) {}

  private final List<Waiting> waiting = new ArrayList<>();
  private final Clock clock;
  private final SplittableRandom random;
  private long offered;
  private long collections;

  SampledReferences(Clock clock, SplittableRandom random) {
    this.clock = clock;
    this.random = random;
  }

  /** Keeps an even part of those that come between two collections. */
  void offer(Tracked record) {
    if (!record.isOfReference) {
      return;
    }
    long place = random.nextLong(++offered);
    if (waiting.size() < MOST) {
      waiting.add(new Waiting(record, collections));
    } else if (place < MOST) {
      waiting.set((int) place, new Waiting(record, collections));
    }
  }

  void readAfterCollection() {
    collections++;
    waiting.removeIf(
        one -> one.record().isCleared() || (isDue(one) && dateIfCleared(one.record())));
    offered = waiting.size();
  }

  /** Reading one keeps it alive through a concurrent cycle, so each is read ever more rarely. */
  private boolean isDue(Waiting one) {
    return Long.bitCount(collections - one.sinceCollection()) == 1;
  }

  private boolean dateIfCleared(Tracked record) {
    if (record.get() instanceof Reference<?> reference && reference.refersTo(null)) {
      record.markDeadEntry(clock.seconds());
      return true;
    }
    return false;
  }
}
