package io.leakchaser.agent.checking;

import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.jvm.JvmHeap;
import io.leakchaser.agent.jvm.Log;
import io.leakchaser.agent.monitoring.Monitoring;
import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.tracking.Rewriting;
import io.leakchaser.tracker.check.AutomaticChecks;
import io.leakchaser.tracker.check.CheckOptions;
import io.leakchaser.tracker.check.Checker;
import io.leakchaser.tracker.check.Heap;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.check.UseWatch;
import io.leakchaser.tracker.live.Clock;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.walk.NativeView;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The wiring of all that looks at the tracked objects, judges them and reports. */
public final class Checking {
  private final Options options;
  private final JdkAccess jdk;
  private final Clock clock;
  private final Heap heap;
  private final UseWatch useWatch;
  private final Publisher publisher;
  private final CheckRunner checks;
  private final Checker checker;
  private final Supplier<AutomaticChecks> automaticChecks;

  /**
   * @param view null where the native library could not be loaded
   * @param prepare runs before each check
   */
  public Checking(
      Options options,
      Instrumentation instrumentation,
      JdkAccess jdk,
      Log log,
      Tracker tracker,
      Rewriting rewriting,
      @Nullable NativeView view,
      Runnable prepare) {
    this.options = options;
    this.jdk = jdk;
    clock = tracker.clock();
    heap = new JvmHeap(options, instrumentation, jdk, view, log);
    useWatch = new UseWatch(tracker.clock(), rewriting, options.staleness());
    CheckOptions checkOptions =
        new CheckOptions(
            options.ignores(),
            options.strict(),
            options.interval(),
            options.maxPause(),
            options.timeout());
    checker = new Checker(tracker, heap, useWatch, checkOptions, rewriting::unmatchedPatterns);
    publisher = new Publisher(tracker.warnings(), options, log);
    checks = new CheckRunner(checker, publisher, tracker, options.timeout(), log, prepare);
    automaticChecks =
        () ->
            new AutomaticChecks(
                tracker, checker, checkOptions, rewriting.instrumenter()::classesLoaded);
  }

  public Heap heap() {
    return heap;
  }

  public Publisher publisher() {
    return publisher;
  }

  public UseWatch useWatch() {
    return useWatch;
  }

  /** Adds the threads that it starts to those that last until the agent stops. */
  public void start(Monitoring monitoring, List<Thread> lasting) {
    checks.observe(monitoring::checked);
    if (options.autoCheck()) {
      lasting.add(checks.startWatching(automaticChecks));
    }
  }

  public void announceWarnings() {
    publisher.announceWarnings();
  }

  /** For work whose local variables a check must not meet. It is skipped during one. */
  public void runBetweenChecks(Runnable work) {
    checks.runBetweenChecks(work);
  }

  /** For work that must be done, and that a check must not meet. */
  public void runAfterChecks(Runnable work) {
    checks.runAfterChecks(work);
  }

  /** With a transaction's token as the scope, it judges only what that leak test answers for. */
  public Report check(Trigger trigger, @Nullable Object scope) {
    return publisher.review(checks.run(trigger, scope));
  }

  public void checkAtExit() throws ReflectiveOperationException {
    clock.stopSeconds();
    try {
      endChecksAndRunTheLast();
    } finally {
      clock.resumeSeconds();
    }
  }

  private void endChecksAndRunTheLast() throws ReflectiveOperationException {
    Thread exiting = Thread.currentThread();
    boolean signalled = isSignalHandler(exiting);
    if (signalled) {
      checks.interruptAll();
    } else {
      checks.abandonAll();
    }
    if (options.exitCheck()) {
      checker.exitsOn(exiting);
      Report report = checks.run(signalled ? Trigger.SIGNAL : Trigger.EXIT, null);
      if (options.exitCode() != 0 && publisher.failsTheRun(report, signalled)) {
        jdk.runLastAtExit(() -> Runtime.getRuntime().halt(options.exitCode()));
      }
    }
  }

  /** The JDK runs the shutdown for each signal on a new thread, which it names after the signal. */
  private static boolean isSignalHandler(Thread thread) {
    return thread.getName().matches("SIG[A-Z]+ handler");
  }

  public void stop() {
    checks.abandonAll();
  }
}
