package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Stacks;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The stacks that hooks took as Throwables. Turning one into text costs far more than taking it, so
 * that waits until its object has survived a collection.
 */
final class UnreadStacks {
  /**
   * A busy program has a collection within this time, after which nearly all stacks can be dropped
   * unread.
   */
  private static final float SECONDS_TO_AWAIT_A_COLLECTION = 2;

  private final RecordInbox inbox;
  private final MemoryBudget budget;

  private final Deque<Tracked> records = new ArrayDeque<>();

  UnreadStacks(RecordInbox inbox, MemoryBudget budget) {
    this.inbox = inbox;
    this.budget = budget;
  }

  void add(Tracked record) {
    records.add(record);
  }

  /** Makes room for new stacks. */
  void readSurplus() {
    while (records.size() > budget.unreadStacks()
        || (records.size() > budget.unreadStacks() / 2 && !canWait())) {
      read(records.remove());
    }
  }

  /** A CHECK transaction wants a stack for every object, so it must always find room. */
  private boolean canWait() {
    double waited = (System.nanoTime() - records.getFirst().nanos()) / 1e9;
    return waited < SECONDS_TO_AWAIT_A_COLLECTION && !records.getLast().isExact();
  }

  void readAll() {
    while (!records.isEmpty()) {
      read(records.remove());
    }
  }

  private void read(Tracked record) {
    Object stack = record.stack;
    record.stack = null;
    inbox.unreadStacks.decrementAndGet();
    // A dead object's stack is read only to give its site a name, should a later one survive.
    boolean dead = record.isCleared();
    if ((!dead || record.site().frame == null) && stack instanceof Throwable taken) {
      String[] frames = dead ? Stacks.read(taken, 1) : Stacks.read(taken);
      if (!dead) {
        record.keepStack(frames);
      }
      record.site().frame = frames.length == 0 ? null : frames[0];
    }
  }
}
