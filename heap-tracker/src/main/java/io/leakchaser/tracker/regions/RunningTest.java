package io.leakchaser.tracker.regions;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The judged calls of one leak test, and the transactions that they cause. Its method {@code run}
 * ends the test.
 */
public final class RunningTest implements Runnable {
  /** A server may answer the test before its transaction ends. A loop's may never end. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** What a timer starts would have run without the test. */
  private static final Set<String> TIMERS =
      Set.of(
          "java.util.TimerThread",
          "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask",
          "org.quartz.core.JobRunShell",
          "org.springframework.scheduling.support.ScheduledMethodRunnable");

  private final List<RunningTest> tests;
  private final ThreadState thread;
  private final boolean alone;
  private final long started = System.nanoTime();

  /** Whether every object counts, as in a CHECK transaction, and not just growth. */
  private final boolean check;

  private volatile boolean ended;
  private String testClass = "";

  private final long earlierLosses;

  /** By the names of other threads' transactions. */
  private final Map<String, Boolean> startedByTimer = new ConcurrentHashMap<>();

  /** The outermost of the latest transactions that the test caused on each other thread. */
  private final Map<ThreadState, Frame> elsewhere = new ConcurrentHashMap<>();

  RunningTest(
      List<RunningTest> tests,
      ThreadState thread,
      boolean check,
      boolean alone,
      long earlierLosses) {
    this.tests = tests;
    this.thread = thread;
    this.check = check;
    this.alone = alone;
    this.earlierLosses = earlierLosses;
  }

  public boolean hasEnded() {
    return ended;
  }

  public boolean isCheck() {
    return check;
  }

  public boolean isAlone() {
    return alone;
  }

  /** How often exact records had been lost before the test. */
  public long earlierLosses() {
    return earlierLosses;
  }

  /** To be called on the thread that opens the transaction. */
  boolean causes(ThreadState opener, String transaction) {
    if (opener == thread || !alone) {
      return opener == thread;
    }
    Boolean timed = startedByTimer.get(transaction);
    if (timed == null) {
      timed = isOnTimer();
      startedByTimer.put(transaction, timed);
    }
    return !timed;
  }

  private static boolean isOnTimer() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (TIMERS.contains(frame.getClassName())) {
        return true;
      }
    }
    return false;
  }

  /** The class that runs, after which the test names its transactions. */
  public String testClass() {
    return testClass;
  }

  void opened(Frame frame, String transaction) {
    if (frame.thread == thread && testClass.isEmpty()) {
      testClass = transaction.substring(0, Math.max(0, transaction.indexOf('#')));
    }
    Frame earlier = elsewhere.get(frame.thread);
    if (frame.thread != thread
        && causes(frame.thread, transaction)
        && (earlier == null || earlier.closed)) {
      elsewhere.put(frame.thread, frame);
    }
  }

  /** Whether the test has caused what that owner made at that time. */
  public boolean answersFor(@Nullable Owner owner, long nanos) {
    if (nanos - started < 0) {
      return false;
    }
    if (owner == null) {
      // Work that was handed to an executor. Only its growth can be judged.
      return alone && !check;
    }
    return owner.isOn(thread) || Boolean.FALSE.equals(startedByTimer.get(owner.type().name()));
  }

  @Override
  public void run() {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    for (Frame frame : elsewhere.values()) {
      while (!frame.closed && deadline - System.nanoTime() > 0) {
        LockSupport.parkNanos(1_000_000);
      }
    }
    ended = true;
    tests.remove(this);
    elsewhere.clear();
  }
}
