package io.leakchaser.instrumentation.causes.counters;

import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Follows threads from an add towards its removal. Each entry that is still there is counted at the
 * last waypoint that its thread passed, so that those left behind pile up where the thread left.
 *
 * <p>A thread has the slot that its hash gives it, unless another is on its way there. A
 * thread-local would stay in the application's threads.
 */
final class Trails {
  private static final int SLOTS = 512;

  /** The entries whose threads were last seen at one waypoint. */
  static final class Stop {
    final Waypoint waypoint;
    final AtomicLong passed = new AtomicLong();
    final AtomicLong thrown = new AtomicLong();
    volatile @Nullable String exception;

    Stop(Waypoint waypoint) {
      this.waypoint = waypoint;
    }
  }

  private static final class Slot {
    int thread;
    boolean hasAdded;
    boolean hasThrown;
    @Nullable Stop stop;
  }

  /** How many adds were followed. */
  final AtomicLong followed = new AtomicLong();

  /** How many of those were removed by the thread that added them. */
  final AtomicLong arrived = new AtomicLong();

  private final Slot[] slots = new Slot[SLOTS];

  Trails() {
    for (int i = 0; i < SLOTS; i++) {
      slots[i] = new Slot();
    }
  }

  void pass(Stop stop) {
    int thread = System.identityHashCode(Thread.currentThread());
    Slot slot = slots[thread & (SLOTS - 1)];
    Stop last = slot.stop;
    if (stop.waypoint.kind() == Waypoint.Kind.START) {
      if (slot.thread == thread || last == null || !slot.hasAdded) {
        slot.thread = thread;
        slot.hasAdded = false;
        slot.hasThrown = false;
        slot.stop = stop;
      }
    } else if (slot.thread == thread
        && last != null
        && stop.waypoint.depth() <= deepestAfter(last)) {
      if (slot.hasAdded) {
        countAt(slot, last).decrementAndGet();
        stop.passed.incrementAndGet();
      }
      slot.hasThrown = false;
      slot.stop = slot.hasAdded ? stop : null;
    }
  }

  /** A method further down may be called from elsewhere too. */
  private static int deepestAfter(Stop stop) {
    return stop.waypoint.depth() + (stop.waypoint.kind() == Waypoint.Kind.END ? 1 : 0);
  }

  void added() {
    Slot slot = own();
    Stop stop = slot == null ? null : slot.stop;
    if (slot != null && stop != null && !slot.hasAdded) {
      slot.hasAdded = true;
      countAt(slot, stop).incrementAndGet();
      followed.incrementAndGet();
    }
  }

  void removed() {
    Slot slot = own();
    Stop stop = slot == null ? null : slot.stop;
    if (slot != null && stop != null && slot.hasAdded) {
      countAt(slot, stop).decrementAndGet();
      arrived.incrementAndGet();
      slot.stop = null;
    }
  }

  void thrown(Object exception) {
    Slot slot = own();
    Stop stop = slot == null ? null : slot.stop;
    if (slot != null && stop != null && slot.hasAdded && !slot.hasThrown) {
      stop.passed.decrementAndGet();
      stop.thrown.incrementAndGet();
      stop.exception = exception.getClass().getName();
      slot.hasThrown = true;
    }
  }

  private static AtomicLong countAt(Slot slot, Stop stop) {
    return slot.hasThrown ? stop.thrown : stop.passed;
  }

  private @Nullable Slot own() {
    int thread = System.identityHashCode(Thread.currentThread());
    Slot slot = slots[thread & (SLOTS - 1)];
    return slot.thread == thread ? slot : null;
  }
}
