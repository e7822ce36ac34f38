package io.leakchaser.agent;

import io.leakchaser.agent.checking.Checking;
import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.jvm.Log;
import io.leakchaser.agent.jvm.Snapshots;
import io.leakchaser.agent.monitoring.Monitoring;
import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.options.Sampler;
import io.leakchaser.agent.tracking.HookSwitch;
import io.leakchaser.agent.tracking.Housekeeper;
import io.leakchaser.agent.tracking.LedgerLimiter;
import io.leakchaser.agent.tracking.RarePathPreloader;
import io.leakchaser.agent.tracking.RecordCacheCleanup;
import io.leakchaser.agent.tracking.Rewriting;
import io.leakchaser.agent.tracking.SamplerControl;
import io.leakchaser.agent.tracking.SelfTest;
import io.leakchaser.agent.tracking.ThreadCleanup;
import io.leakchaser.agent.tracking.TrackingListener;
import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.hook.LeakChaserListener;
import io.leakchaser.offheap.OffHeapSupport;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warnings;
import io.leakchaser.tracker.track.TestScope;
import io.leakchaser.tracker.track.Tracker;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One running agent: its parts, their start and stop, and the check at exit. */
final class RunningAgent implements TrackingListener.Requests, Runnable, Supplier<Report> {
  private final Options options;
  private final JdkAccess jdk;
  private final Log log;
  private final Tracker tracker;
  private final Rewriting rewriting;
  private final SamplerControl sampling;
  private final Checking checking;
  private final LedgerLimiter room;
  private final RarePathPreloader rarePaths;
  private final TrackingListener listener;
  private final Monitoring monitoring;
  private final List<Thread> lasting = new CopyOnWriteArrayList<>();
  private @Nullable OffHeapSupport offHeap;
  private volatile boolean exiting;
  private boolean preloaded;

  private RunningAgent(Options options, Instrumentation instrumentation, JdkAccess jdk) {
    this.options = options;
    this.jdk = jdk;
    log = new Log(options);
    ThreadStates threads = new ThreadStates();
    Warnings warnings = new Warnings();
    rewriting = new Rewriting(options, instrumentation, threads, warnings);
    rarePaths = new RarePathPreloader(threads, options.timeout());
    tracker =
        new Tracker(
            threads,
            warnings,
            new HookSwitch(
                rewriting.instrumenter(), threads, warnings, rarePaths, options.timeout()),
            options.memory(),
            options.sampling());
    rewriting.reportClassesTo(tracker.startUp());
    sampling = new SamplerControl(options.sampler(), tracker);
    checking =
        new Checking(
            options,
            instrumentation,
            jdk,
            log,
            tracker,
            rewriting,
            sampling.library(),
            new Runnable() {
              @Override
              public void run() {
                reportFailure();
              }
            });
    room = new LedgerLimiter(tracker.ledger(), checking.heap());
    listener =
        new TrackingListener(
            this, tracker, checking.useWatch(), room, rewriting.instrumenter(), rarePaths);
    monitoring = new Monitoring(options.jmx(), tracker, lasting, this);
  }

  /** If it is attached to a JVM that is at work, it rewrites no more than the options ask for. */
  static RunningAgent start(
      Options options, Instrumentation instrumentation, JdkAccess jdk, boolean attached) {
    RunningAgent agent = new RunningAgent(options, instrumentation, jdk);
    try {
      agent.start(instrumentation, attached);
    } catch (RuntimeException | Error e) {
      agent.checking.announceWarnings();
      agent.stop();
      throw e;
    }
    return agent;
  }

  private void start(Instrumentation instrumentation, boolean attached) {
    ThreadState thread = tracker.threads().get();
    thread.enter();
    try {
      Tracker.preload();
      if (options.beyondHeap() != null && options.beyondHeap().isOn()) {
        offHeap =
            new OffHeapHost(options, jdk, checking.publisher()).start(instrumentation, tracker);
      }
      // Off-heap edits reach loaded classes this way. With sampling off, the first transaction
      // would otherwise be running before its method had hooks.
      if (offHeap != null || !options.sampling() || options.sampler() == Sampler.HOOKS) {
        rewriting.instrumenter().hookAllocations();
      }
      rewriting.instrumenter().install();
      sampling.start(!attached || offHeap != null || !options.sampling());
      if (LeakChaserHook.armed && !SelfTest.passes()) {
        throw new IllegalStateException("the self-test heard no allocation from the JDK's classes");
      }

      LeakChaserHook.listener = listener;
      lasting.add(checking.start(monitoring, offHeap, attached));
      Housekeeper housekeeper =
          new Housekeeper(tracker, room, sampling, checking.level(), log, this);
      lasting.add(tracker.threads().start("LeakChaser housekeeper", housekeeper));
      log.debug("Started");
      rewriting.instrumenter().catchUp();
    } finally {
      thread.exit();
    }
  }

  /** Leaves nothing in the JVM that refers to the agent, whose loader can then be collected. */
  void stop() {
    exiting = true;
    tracker.gate().shutForGood();
    LeakChaserHook.listener = new LeakChaserListener();
    // The housekeeper goes first, as it starts checks.
    lasting.forEach(Thread::interrupt);
    try {
      for (Thread thread : lasting) {
        thread.join(options.timeout().toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    checking.stop();
    sampling.stop();
    monitoring.stop();
    if (offHeap != null) {
      offHeap.stop();
    }
    rewriting.instrumenter().uninstall();
    try {
      ThreadCleanup.removeFromAllThreads();
      RecordCacheCleanup.replaceOurTypes();
    } catch (ReflectiveOperationException e) {
      log.error("has stopped, but its classes cannot be unloaded: " + e);
    }
  }

  /** The housekeeper's chores. */
  @Override
  public void run() {
    if (!preloaded && checking.level().isSafeForNewCode(1)) {
      preloaded = true;
      rarePaths.await();
      Snapshots.deleteWhatWasLeft(options.dumpDir());
    }
    reportFailure();
    checking.announceWarnings();
    if (exiting) {
      // Rewriting would only contend with the last check for the JVM's locks on classes.
      return;
    }
    // Both list every loaded class, which would keep dead loaders through a check's collection.
    checking.runBetweenChecks(
        () -> {
          rewriting.catchUpWhenDue();
          checking.useWatch().stopWhenSettled();
        });
    monitoring.poll();
  }

  private void reportFailure() {
    Throwable failure = listener.takeFailure();
    // The application caused these two, and the listener has already warned of them.
    if (failure != null
        && !(failure instanceof StackOverflowError || failure instanceof OutOfMemoryError)) {
      log.debug("A hook failed", failure);
      tracker
          .warnings()
          .add("internal-error", "A hook failed, and the application went on: " + failure);
    }
  }

  @Override
  public void expectTests() {
    sampling.changeToHooks();
  }

  @Override
  public Runnable beginTest(boolean check, boolean alone) {
    return TestScope.begin(tracker, check, alone);
  }

  @Override
  public Report check(@Nullable Object test) {
    Report report = check(Trigger.CALL, test);
    if (test != null && !new TestScope(tracker, test).isRunning()) {
      checking.runAfterChecks(new TestScope(tracker, test)::forgetJudged);
    }
    return report;
  }

  private Report check(Trigger trigger, @Nullable Object scope) {
    Report report = checking.check(trigger, scope);
    checking.runBetweenChecks(() -> rewriting.instrumenter().catchUp());
    return report;
  }

  /**
   * For the command line and JMX, whose threads are not yet marked as being in the agent's code.
   */
  Report checkFromOutside(Trigger trigger) {
    ThreadState thread = tracker.threads().get();
    boolean entered = thread.enter();
    try {
      return check(trigger, null);
    } finally {
      if (entered) {
        thread.exit();
      }
    }
  }

  @Override
  public void checkAtExit() throws ReflectiveOperationException {
    exiting = true;
    try {
      checking.checkAtExit();
    } catch (RuntimeException | LinkageError e) {
      log.error("could not check at exit: " + e);
      if (options.exitCheck() && options.exitCode() != 0) {
        jdk.setExitCode(options.exitCode());
      }
    }
  }

  /** For JMX. */
  @Override
  public Report get() {
    return checkFromOutside(Trigger.REQUEST);
  }
}
