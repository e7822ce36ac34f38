package io.leakchaser.tracker.walk;

import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Keeps long work to a quarter of a core, and ends it when it is no longer wanted. */
public final class Pace {
  private static final int STEPS_BETWEEN_LOOKS = 1 << 10;
  private static final long SLICE_NANOS = 10_000_000;
  private static final int RESTS_FOR_EACH_SLICE = 3;

  private final BooleanSupplier urgent;
  private final BooleanSupplier cancelled;
  private final long started = System.nanoTime();
  private long sliceStarted = started;
  private long rested;
  private int steps;

  public Pace(BooleanSupplier urgent, BooleanSupplier cancelled) {
    this.urgent = urgent;
    this.cancelled = cancelled;
  }

  /** For work that someone is waiting for. */
  public static Pace full() {
    return new Pace(() -> true, () -> false);
  }

  /**
   * To be called for each small piece of work.
   *
   * @throws CancellationException if the work was cancelled or the thread interrupted
   */
  public void step() {
    if (++steps % STEPS_BETWEEN_LOOKS == 0) {
      restIfDue();
    }
  }

  private void restIfDue() {
    if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    long now = System.nanoTime();
    long worked = now - sliceStarted;
    if (worked >= SLICE_NANOS) {
      // In short naps, as the work may become urgent.
      long end = now + RESTS_FOR_EACH_SLICE * worked;
      while (System.nanoTime() < end && !urgent.getAsBoolean() && !cancelled.getAsBoolean()) {
        LockSupport.parkNanos(
            Math.min(end - System.nanoTime(), RESTS_FOR_EACH_SLICE * SLICE_NANOS));
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException();
        }
      }
      sliceStarted = System.nanoTime();
      rested += sliceStarted - now;
    }
  }

  /** The time since the start, less the rests. */
  public double secondsWorked() {
    return (System.nanoTime() - started - rested) / 1e9;
  }
}
