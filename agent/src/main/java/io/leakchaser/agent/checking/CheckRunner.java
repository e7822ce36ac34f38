package io.leakchaser.agent.checking;

import io.leakchaser.agent.jvm.Log;
import io.leakchaser.agent.monitoring.Monitoring;
import io.leakchaser.tracker.check.AutomaticChecks;
import io.leakchaser.tracker.check.Checker;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.watch.HeapLevel;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Runs each check on a thread of ours, within the time limit, and publishes its report. */
final class CheckRunner {
  /** For a check that is past its limit to delete its dump, and to have that reported. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** The application's shutdown hooks wait two seconds at most after a signal. */
  private static final Duration CHECK_AFTER_A_SIGNAL = Duration.ofMillis(1_400);

  private static final Duration REPORT_AFTER_A_SIGNAL = Duration.ofMillis(1_850);

  private static final long NANOS_BETWEEN_STEPS = 250_000_000;
  private static final long NANOS_AFTER_NO_MEMORY = 1_000_000_000;

  private static final Warning CUT_SHORT =
      new Warning("cut-short", "The check was cut short, as the JVM or the agent was stopped.");

  /** When the code of a count first runs. That takes several times as long as a later count. */
  enum WarmUp {
    BEFORE_THE_PROGRAM,
    BESIDE_THE_PROGRAM,
    NONE
  }

  /** What a check is made of. */
  interface Parts {
    Checker checker();

    /** Runs before each check that was asked for. */
    void prepare();

    /** Runs a report's code once, and returns false if the heap had no room for all of that. */
    boolean rehearse();
  }

  private final Parts parts;
  private final Publisher publisher;
  private final Tracker tracker;
  private final Duration timeout;
  private final Log log;

  /** Keeps a report from overwriting a newer one. */
  private final ReentrantLock oneAtATime = new ReentrantLock(true);

  private final Set<Thread> running = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Report lastPublished;
  private volatile @Nullable Monitoring observer;

  CheckRunner(Parts parts, Publisher publisher, Tracker tracker, Duration timeout, Log log) {
    this.parts = parts;
    this.publisher = publisher;
    this.tracker = tracker;
    this.timeout = timeout;
    this.log = log;
  }

  /** The observer hears of each published report, and how long its check took. */
  void observe(Monitoring monitoring) {
    observer = monitoring;
  }

  /**
   * Always gives a report, if only one that says why it failed. One with a scope is not published.
   */
  Report run(Trigger trigger, @Nullable Object scope) {
    Check check = new Check(trigger, scope);
    try {
      Thread thread = start("LeakChaser check", check);
      if (!ThreadStates.awaitEnd(thread, timeout)) {
        Report late = parts.checker().failed(timedOut(), scope == null);
        if (check.result.compareAndSet(null, late)) {
          thread.interrupt();
          // Not on the caller's thread, since standard error may be what has blocked.
          ThreadStates.awaitEnd(
              start("LeakChaser report", () -> check.publish(late, timeout)), GRACE);
          ThreadStates.awaitEnd(thread, GRACE);
        } else if (!ThreadStates.awaitEnd(thread, GRACE)) {
          // It ended just in time. An earlier interrupt would have cost it the report's files.
          thread.interrupt();
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      check.result.compareAndSet(null, brokeDown(e, scope == null));
    }
    Report report = check.result.get();
    return report == null
        ? brokeDown(new OutOfMemoryError("no room for a report"), scope == null)
        : report;
  }

  /** Returns within two seconds of the signal, whatever the check or standard error do. */
  Report runAfterASignal(long signalled) {
    Check check = new Check(Trigger.SIGNAL, null);
    Thread thread = start("LeakChaser check", check);
    if (!ThreadStates.awaitEnd(
        thread, CHECK_AFTER_A_SIGNAL.minusNanos(System.nanoTime() - signalled))) {
      Report late = parts.checker().failed(CUT_SHORT, true);
      if (check.result.compareAndSet(null, late)) {
        thread.interrupt();
        thread = start("LeakChaser report", () -> publisher.writeIfFirst(late));
      }
      ThreadStates.awaitEnd(
          thread, REPORT_AFTER_A_SIGNAL.minusNanos(System.nanoTime() - signalled));
    }
    return Objects.requireNonNullElseGet(
        check.result.get(), () -> parts.checker().failed(CUT_SHORT, true));
  }

  /** Starts the thread that counts and reports unasked, until it is interrupted. */
  Thread startWatching(WarmUp warmUp) {
    Watcher watcher = new Watcher(warmUp == WarmUp.BESIDE_THE_PROGRAM);
    if (warmUp == WarmUp.BEFORE_THE_PROGRAM) {
      watcher.checks().warmUp();
    }
    return start("LeakChaser watcher", watcher);
  }

  /** The first counts wait for this code, so it has no lambda. */
  private final class Watcher implements Runnable, AutomaticChecks.Host {
    private @Nullable AutomaticChecks checks;
    private boolean needsWarmUp;

    Watcher(boolean needsWarmUp) {
      this.needsWarmUp = needsWarmUp;
    }

    @Override
    public void run() {
      try {
        for (long rest = needsWarmUp ? 0 : NANOS_BETWEEN_STEPS; ; rest = step()) {
          LockSupport.parkNanos(rest);
        }
      } catch (InterruptedException stopped) {
        log.debug("Watching has ended");
      }
    }

    AutomaticChecks checks() {
      checks = checks == null ? new AutomaticChecks(parts.checker(), this) : checks;
      return checks;
    }

    /** Returns the nanoseconds until the next step. */
    private long step() throws InterruptedException {
      oneAtATime.lockInterruptibly();
      try {
        long started = System.nanoTime();
        if (needsWarmUp) {
          needsWarmUp = false;
          checks().warmUp();
        }
        if (HeapLevel.hasRoom()) {
          Report report = checks().step();
          if (report != null && !Thread.currentThread().isInterrupted()) {
            publish(report, Trigger.AUTOMATIC, Duration.ofNanos(System.nanoTime() - started));
          }
        }
      } catch (CancellationException e) {
        log.debug("A count gave way");
      } catch (OutOfMemoryError e) {
        // Even a warning would need memory.
        return NANOS_AFTER_NO_MEMORY;
      } catch (RuntimeException | Error e) {
        log.debug("Watching failed", e);
        tracker.warnings().add("internal-error", "An automatic check failed: " + e);
      } finally {
        oneAtATime.unlock();
      }
      return NANOS_BETWEEN_STEPS;
    }

    @Override
    public boolean isCheckWaiting() {
      return oneAtATime.hasQueuedThreads();
    }

    @Override
    public boolean rehearse() {
      return parts.rehearse();
    }
  }

  /** A walk that is under way gives way to the work. */
  void runAfterChecks(Runnable work) {
    oneAtATime.lock();
    try {
      work.run();
    } finally {
      oneAtATime.unlock();
    }
  }

  /** For work whose local variables a check must not meet. It is skipped during one. */
  void runBetweenChecks(Runnable work) {
    if (oneAtATime.tryLock()) {
      try {
        work.run();
      } finally {
        oneAtATime.unlock();
      }
    }
  }

  /** Lets a count that is under way end, if it soon does. */
  void awaitCount() {
    try {
      if (oneAtATime.tryLock(1, TimeUnit.SECONDS)) {
        oneAtATime.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Does not wait. The next check still starts only when these have ended. */
  void interruptAll() {
    for (Thread thread : running) {
      thread.interrupt();
    }
  }

  /** Waits until the checks that were interrupted have deleted their dumps. */
  void awaitAll() {
    long deadline = System.nanoTime() + timeout.toNanos();
    for (Thread thread : running) {
      ThreadStates.awaitEnd(thread, Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  private Thread start(String name, Runnable work) {
    running.removeIf(earlier -> !earlier.isAlive());
    Thread thread = tracker.threads().start(name, work);
    running.add(thread);
    return thread;
  }

  private Warning timedOut() {
    return new Warning(
        "timeout",
        "The check did not end within "
            + timeout.toMillis() / 1000.0
            + " s. The option timeout raises the limit.");
  }

  private void publish(Report report, Trigger trigger, Duration took) {
    try {
      Report published = publisher.publish(report, trigger);
      lastPublished = report;
      Monitoring monitoring = observer;
      if (monitoring != null) {
        monitoring.checked(published, took);
      }
    } catch (RuntimeException | Error e) {
      log.debug("The report could not be published", e);
      tracker.warnings().add("report-not-written", "A report could not be published: " + e);
    }
  }

  private Report brokeDown(Throwable cause, boolean ofProgram) {
    log.debug("The check failed", cause);
    return parts
        .checker()
        .failed(
            new Warning(
                isLackOfMemory(cause) ? "out-of-memory" : "internal-error",
                "The check failed: " + cause),
            ofProgram);
  }

  /** A count that was asked for gives up only for that reason, or when it is interrupted. */
  private static boolean isLackOfMemory(Throwable cause) {
    return cause instanceof OutOfMemoryError || cause instanceof CancellationException;
  }

  /** In a full heap a check would crawl from one collection to the next, and hold up the exit. */
  private static void requireMemory() {
    if (!HeapLevel.makeRoom()) {
      throw new OutOfMemoryError("the heap has next to nothing free");
    }
  }

  private final class Check implements Runnable {
    /** Set once, by the check or by a caller that has given it up. That one publishes it. */
    final AtomicReference<@Nullable Report> result = new AtomicReference<>();

    private final Trigger trigger;
    private final @Nullable Object scope;
    private final boolean published;

    Check(Trigger trigger, @Nullable Object scope) {
      this.trigger = trigger;
      this.scope = scope;
      published = scope == null;
    }

    @Override
    public void run() {
      try {
        oneAtATime.lockInterruptibly();
        try {
          check();
        } finally {
          oneAtATime.unlock();
        }
      } catch (InterruptedException e) {
        Report report = parts.checker().failed(CUT_SHORT, published);
        if (result.compareAndSet(null, report) && published) {
          publisher.writeIfFirst(report);
        }
      }
    }

    private void check() throws InterruptedException {
      long started = System.nanoTime();
      Report report;
      try {
        requireMemory();
        parts.prepare();
        report = parts.checker().check(trigger, scope);
      } catch (RuntimeException | Error e) {
        Report last = lastPublished;
        // The JVM is dying of the leak that has been reported, and that report says the most.
        boolean stands =
            isLackOfMemory(e) && trigger.endsTheRun() && last != null && !last.findings().isEmpty();
        report = stands && last != null ? last : brokeDown(e, published);
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (result.compareAndSet(null, report)) {
        publish(report, Duration.ofNanos(System.nanoTime() - started));
      }
    }

    void publish(Report report, Duration took) {
      if (published) {
        CheckRunner.this.publish(report, trigger, took);
      }
    }
  }
}
