package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Frame;
import io.leakchaser.tracker.regions.ThreadState;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Carries new records from application threads to the ledger, without locks. */
final class RecordInbox {
  private static final int STRIPES = 16;

  /** Keeps the stripes on different cache lines. */
  private static final int SPACING = 32;

  private static final int BATCH = 64;

  private final AtomicReferenceArray<@Nullable Tracked> heads =
      new AtomicReferenceArray<>(STRIPES * SPACING);

  /** Updated at random moments by whole batches, so that threads rarely contend for it. */
  private final AtomicInteger waiting = new AtomicInteger();

  /** How many stacks are still held as Throwables, each of which takes some kilobytes. */
  final AtomicInteger unreadStacks = new AtomicInteger();

  /** How many records the ledger holds. */
  volatile int filed;

  /** Whether a full ledger has refused an object that should have been tracked exactly. */
  volatile boolean refusedUnsampled;

  /** Whether an object has gone untracked that a complete check would have to see. */
  volatile boolean lostExact;

  /** Notes that an object of this region goes untracked for lack of memory. */
  void refuse(@Nullable Frame region) {
    if (region != null && region.tracksEveryObject()) {
      refusedUnsampled = true;
      lostExact |= region.isCheck();
    }
  }

  void add(ThreadState thread, Tracked record) {
    int slot = thread.stripe() % STRIPES * SPACING;
    do {
      record.next = heads.get(slot);
    } while (!heads.compareAndSet(slot, record.next, record));
    if (thread.nextInt(BATCH) == 0) {
      waiting.addAndGet(BATCH);
    }
  }

  /** About how many records exist. */
  int outstanding() {
    return filed + waiting.get();
  }

  void drainTo(List<Tracked> records) {
    int drained = waiting.get();
    for (int stripe = 0; stripe < STRIPES; stripe++) {
      Tracked record = heads.getAndSet(stripe * SPACING, null);
      while (record != null) {
        records.add(record);
        Tracked next = record.next;
        record.next = null;
        record = next;
      }
    }
    waiting.addAndGet(-drained);
  }
}
