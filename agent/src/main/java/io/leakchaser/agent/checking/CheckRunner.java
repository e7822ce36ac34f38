package io.leakchaser.agent.checking;

import io.leakchaser.agent.jvm.Log;
import io.leakchaser.tracker.check.AutomaticChecks;
import io.leakchaser.tracker.check.Checker;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.live.ThreadStates;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Warning;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs each check on a thread of ours, within the time limit, and publishes its report. */
final class CheckRunner {
  /** For a check that is past its limit to delete its dump, and to have that reported. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** The application's shutdown hooks wait two seconds at most after a signal. */
  private static final Duration CHECK_AFTER_A_SIGNAL = Duration.ofMillis(1_400);

  private static final Duration REPORT_AFTER_A_SIGNAL = Duration.ofMillis(1_850);

  private static final long LEAST_MEMORY = 2 << 20;
  private static final long MILLIS_BETWEEN_STEPS = 250;
  private static final long MILLIS_AFTER_NO_MEMORY = 1_000;

  private static final Warning CUT_SHORT =
      new Warning("cut-short", "The check was cut short, as the JVM or the agent was stopped.");

  private final Checker checker;
  private final Publisher publisher;
  private final Tracker tracker;
  private final Duration timeout;
  private final Log log;
  private final Runnable prepare;

  /** Keeps a report from overwriting a newer one. */
  private final ReentrantLock oneAtATime = new ReentrantLock(true);

  private final Set<Thread> running = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Report lastPublished;
  private volatile BiConsumer<Report, Duration> observer = (report, took) -> {};

  CheckRunner(
      Checker checker,
      Publisher publisher,
      Tracker tracker,
      Duration timeout,
      Log log,
      Runnable prepare) {
    this.checker = checker;
    this.publisher = publisher;
    this.tracker = tracker;
    this.timeout = timeout;
    this.log = log;
    this.prepare = prepare;
  }

  /** The observer hears of each published report, and how long its check took. */
  void observe(BiConsumer<Report, Duration> observer) {
    this.observer = observer;
  }

  /**
   * Always gives a report, if only one that says why it failed. One with a scope is not published.
   */
  Report run(Trigger trigger, @Nullable Object scope) {
    long began = System.nanoTime();
    Check check = new Check(() -> checker.check(trigger, scope), trigger, scope == null);
    try {
      Thread thread = start("LeakChaser check", check);
      if (trigger == Trigger.SIGNAL
          && !ThreadStates.awaitEnd(
              thread, CHECK_AFTER_A_SIGNAL.minusNanos(System.nanoTime() - began))
          && !checker.hasExactSuspects()) {
        Report late = checker.failed(CUT_SHORT, true);
        Thread writer = thread;
        if (check.result.compareAndSet(null, late)) {
          thread.interrupt();
          writer = start("LeakChaser report", () -> publisher.writeIfFirst(late));
        }
        ThreadStates.awaitEnd(writer, REPORT_AFTER_A_SIGNAL.minusNanos(System.nanoTime() - began));
      } else if (!ThreadStates.awaitEnd(thread, timeout)) {
        Report late = checker.failed(timedOut(), scope == null);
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

  /** Starts the thread that measures, walks and reports unasked, until it is interrupted. */
  Thread startWatching(Supplier<AutomaticChecks> factory) {
    return start("LeakChaser watcher", () -> watch(factory));
  }

  private void watch(Supplier<AutomaticChecks> factory) {
    try {
      Thread.sleep(MILLIS_BETWEEN_STEPS);
      AutomaticChecks checks = factory.get();
      while (true) {
        Thread.sleep(step(checks));
      }
    } catch (InterruptedException stopped) {
      log.debug("Watching has ended");
    }
  }

  /** Returns the milliseconds until the next step. */
  private long step(AutomaticChecks checks) throws InterruptedException {
    oneAtATime.lockInterruptibly();
    try {
      long started = System.nanoTime();
      Report report =
          freeMemory() < LEAST_MEMORY ? null : checks.step(oneAtATime::hasQueuedThreads);
      if (report != null && !Thread.currentThread().isInterrupted()) {
        publish(report, Trigger.AUTOMATIC, Duration.ofNanos(System.nanoTime() - started));
      }
    } catch (CancellationException e) {
      log.debug("A walk gave way to a check");
    } catch (OutOfMemoryError e) {
      // Even a warning would need memory.
      return MILLIS_AFTER_NO_MEMORY;
    } catch (RuntimeException | Error e) {
      log.debug("Watching failed", e);
      tracker.warnings().add("internal-error", "An automatic check failed: " + e);
    } finally {
      oneAtATime.unlock();
    }
    return MILLIS_BETWEEN_STEPS;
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

  /** Does not wait. The next check still starts only when these have ended. */
  void interruptAll() {
    running.forEach(Thread::interrupt);
  }

  /** Ends the checks that are under way, and waits until they have deleted their dumps. */
  void abandonAll() {
    List<Thread> threads = List.copyOf(running);
    threads.forEach(Thread::interrupt);
    long deadline = System.nanoTime() + timeout.toNanos();
    threads.forEach(
        thread -> ThreadStates.awaitEnd(thread, Duration.ofNanos(deadline - System.nanoTime())));
  }

  private Thread start(String name, Runnable work) {
    running.removeIf(thread -> !thread.isAlive());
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
      observer.accept(published, took);
    } catch (RuntimeException | Error e) {
      log.debug("The report could not be published", e);
      tracker.warnings().add("report-not-written", "A report could not be published: " + e);
    }
  }

  private Report brokeDown(Throwable cause, boolean ofProgram) {
    log.debug("The check failed", cause);
    return checker.failed(
        new Warning(
            cause instanceof OutOfMemoryError ? "out-of-memory" : "internal-error",
            "The check failed: " + cause),
        ofProgram);
  }

  /** In a full heap a check would crawl from one collection to the next, and hold up the exit. */
  private static void requireMemory() {
    if (freeMemory() < LEAST_MEMORY) {
      System.gc();
      if (freeMemory() < LEAST_MEMORY) {
        throw new OutOfMemoryError("the heap has less than 2 MB free");
      }
    }
  }

  private static long freeMemory() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
  }

  private final class Check implements Runnable {
    /** Set once, by the check or by a caller that has given it up. That one publishes it. */
    final AtomicReference<@Nullable Report> result = new AtomicReference<>();

    private final Supplier<Report> work;
    private final Trigger trigger;
    private final boolean published;

    Check(Supplier<Report> work, Trigger trigger, boolean published) {
      this.work = work;
      this.trigger = trigger;
      this.published = published;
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
        Report report = checker.failed(CUT_SHORT, published);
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
        prepare.run();
        report = work.get();
      } catch (RuntimeException | Error e) {
        Report last = lastPublished;
        // The JVM is dying of the leak that has been reported, and that report says the most.
        boolean stands =
            e instanceof OutOfMemoryError
                && trigger.endsTheRun()
                && last != null
                && !last.findings().isEmpty();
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
