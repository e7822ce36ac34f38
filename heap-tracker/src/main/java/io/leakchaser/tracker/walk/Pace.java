package io.leakchaser.tracker.walk;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Keeps one thread's long work to a quarter of a core, and ends it when it is no longer wanted. */
public final class Pace {
  private static final int STEPS_BETWEEN_LOOKS = 1 << 10;
  private static final long SLICE_NANOS = 10_000_000;
  private static final int TIME_FOR_EACH_WORK = 4;

  private final BooleanSupplier urgent;
  private final BooleanSupplier cancelled;

  // All in nanoseconds. Nothing is read before the first step, as most paces never take one.
  private boolean started;
  private long workAtStart;
  private long workAtSlice;
  private long sliceStarted;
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
    if (steps++ % STEPS_BETWEEN_LOOKS == 0) {
      restIfDue();
    }
  }

  private void restIfDue() {
    start();
    stopIfCancelled();
    long now = System.nanoTime();
    if (now - sliceStarted >= SLICE_NANOS) {
      long end = sliceStarted + TIME_FOR_EACH_WORK * (work() - workAtSlice);
      // In short naps, as the work may become urgent.
      while (end - System.nanoTime() > 0 && !urgent.getAsBoolean()) {
        LockSupport.parkNanos(Math.min(end - System.nanoTime(), TIME_FOR_EACH_WORK * SLICE_NANOS));
        stopIfCancelled();
      }
      sliceStarted = System.nanoTime();
      rested += sliceStarted - now;
      workAtSlice = work();
    }
  }

  private void stopIfCancelled() {
    if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
  }

  private void start() {
    if (!started) {
      started = true;
      workAtStart = work();
      workAtSlice = workAtStart;
      sliceStarted = System.nanoTime();
    }
  }

  /** The processor time since the first step. */
  public double secondsWorked() {
    start();
    return (work() - workAtStart) / 1e9;
  }

  /** Elapsed time would count the collector's pauses and a busy machine as our work. */
  private long work() {
    long processorTime = ProcessorTime.OF_THREAD.getAsLong();
    return processorTime >= 0 ? processorTime : System.nanoTime() - rested;
  }

  /** Negative where the runtime was linked without the means to measure it. */
  private static final class ProcessorTime {
    static final LongSupplier OF_THREAD =
        ModuleLayer.boot().findModule("java.management").isEmpty() ? () -> -1 : managed();

    private static LongSupplier managed() {
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      return threads::getCurrentThreadCpuTime;
    }
  }
}
