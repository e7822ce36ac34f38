package io.leakchaser.agent;

import io.leakchaser.agent.jvm.Log;
import io.leakchaser.tracker.check.AutomaticChecks;
import io.leakchaser.tracker.check.Checker;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Warning;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs each check on a thread of ours, within the time limit, and publishes its report. */
final class Checks {
  private final Checker checker;
  private final Publisher publisher;
  private final Tracker tracker;
  private final Duration timeout;
  private final Log log;
  private final Runnable prepare;

  /** Keeps a report from overwriting a newer one. */
  private final ReentrantLock oneAtATime = new ReentrantLock(true);

  private volatile @Nullable Thread automatic;

  Checks(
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

  /**
   * Always gives a report, if only one that says why it failed. One with a scope is not published.
   */
  Report run(Trigger trigger, @Nullable Object scope) {
    CompletableFuture<Report> result = new CompletableFuture<>();
    Thread thread =
        tracker
            .threads()
            .start(
                "LeakChaser check",
                () ->
                    result.complete(
                        guarded(() -> checker.check(trigger, scope), trigger, scope == null)));
    Report report = await(result);
    if (report == null) {
      thread.interrupt();
      report =
          checker.failed(
              new Warning(
                  "timeout",
                  "The check did not end within "
                      + timeout.toSeconds()
                      + " s. The option timeout raises the limit."));
      if (scope == null) {
        publisher.publish(report, trigger);
      }
    }
    return report;
  }

  void startIfDue(AutomaticChecks checks, boolean includeYoung) {
    Thread running = automatic;
    if ((running == null || !running.isAlive()) && checks.isDue(includeYoung)) {
      automatic =
          tracker
              .threads()
              .start(
                  "LeakChaser automatic check",
                  () -> guarded(checks::run, Trigger.AUTOMATIC, true));
    }
  }

  /** Ends an automatic check early, and waits until it has deleted its dump. */
  void abandonAutomatic() {
    Thread running = automatic;
    if (running != null) {
      running.interrupt();
      try {
        running.join(timeout.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private @Nullable Report guarded(
      Supplier<@Nullable Report> check, Trigger trigger, boolean publish) {
    oneAtATime.lock();
    try {
      Report report;
      try {
        prepare.run();
        report = check.get();
      } catch (RuntimeException | Error e) {
        log.debug("The check failed", e);
        report = checker.failed(new Warning("internal-error", "The check failed: " + e));
      }
      // An interrupted check has been given up, and must not replace the last good report.
      if (report != null && publish && !Thread.interrupted()) {
        publisher.publish(report, trigger);
      }
      return report;
    } catch (RuntimeException | Error e) {
      log.debug("The report could not be published", e);
      return checker.failed(
          new Warning("internal-error", "The report could not be published: " + e));
    } finally {
      oneAtATime.unlock();
    }
  }

  /** An interrupt is the application's business, so it is kept for later. */
  private @Nullable Report await(CompletableFuture<Report> result) {
    long deadline = System.nanoTime() + timeout.toNanos();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
          return null;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
