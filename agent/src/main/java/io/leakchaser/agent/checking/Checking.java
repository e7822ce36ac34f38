package io.leakchaser.agent.checking;

import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.jvm.JvmHeap;
import io.leakchaser.agent.jvm.Log;
import io.leakchaser.agent.monitoring.Monitoring;
import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.pools.ProcessPools;
import io.leakchaser.agent.tracking.Rewriting;
import io.leakchaser.hook.LeakChaserLibrary;
import io.leakchaser.instrumentation.causes.CodeCauseFinder;
import io.leakchaser.tracker.check.CheckOptions;
import io.leakchaser.tracker.check.Checker;
import io.leakchaser.tracker.check.EarlyCounts;
import io.leakchaser.tracker.check.Inspection;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.code.CauseFinder;
import io.leakchaser.tracker.code.Inquiries;
import io.leakchaser.tracker.explain.UseWatch;
import io.leakchaser.tracker.pools.Pools;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.walk.WalkSelfTest;
import io.leakchaser.tracker.watch.HeapLevel;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The wiring of all that counts the heap, judges it and reports. */
public final class Checking implements CheckRunner.Parts {
  /** The newest JDK on which the agent has been tested. */
  private static final int NEWEST_KNOWN_JDK = 25;

  private static final long SMALL_CLASS_PATH_BYTES = 128 << 10;
  private static final long CLASS_PATH_BYTES_OF_A_TOOL = 4 << 20;

  private final Options options;
  private final Instrumentation instrumentation;
  private final JdkAccess jdk;
  private final Tracker tracker;
  private final Rewriting rewriting;
  private final JvmHeap heap;
  private final boolean hasLibrary;
  private final HeapLevel level = new HeapLevel();
  private final UseWatch useWatch;

  private final CheckRunner.WarmUp warmUp;
  private final EarlyCounts early;
  private final Publisher publisher;
  private final CheckRunner checks;
  private final Runnable beforeEachCheck;
  private @Nullable Inspection inspection;
  private @Nullable Checker checker;
  private volatile boolean attached;

  /** The library is null where it could not be loaded. */
  public Checking(
      Options options,
      Instrumentation instrumentation,
      JdkAccess jdk,
      Log log,
      Tracker tracker,
      Rewriting rewriting,
      @Nullable LeakChaserLibrary library,
      Runnable beforeEachCheck) {
    this.options = options;
    this.jdk = jdk;
    this.tracker = tracker;
    this.rewriting = rewriting;
    this.beforeEachCheck = beforeEachCheck;
    this.instrumentation = instrumentation;
    hasLibrary = library != null;
    heap = new JvmHeap(options, instrumentation, jdk, library, log);
    if (Runtime.version().feature() > NEWEST_KNOWN_JDK) {
      WalkSelfTest.run(heap.live());
    }
    useWatch = new UseWatch(tracker.clock(), rewriting, options.staleness());
    long libraries = classPathBytes();
    EarlyCounts.Program program =
        libraries < SMALL_CLASS_PATH_BYTES
            ? EarlyCounts.Program.SMALL
            : options.transactions().isEmpty()
                ? EarlyCounts.Program.WITH_LIBRARIES
                : EarlyCounts.Program.WITH_NAMED_TRANSACTIONS;
    // A small program may be over in a moment. Who names a transaction gets the quickest start.
    warmUp =
        !options.autoCheck() || program == EarlyCounts.Program.WITH_NAMED_TRANSACTIONS
            ? CheckRunner.WarmUp.NONE
            : libraries < CLASS_PATH_BYTES_OF_A_TOOL
                ? CheckRunner.WarmUp.BEFORE_THE_PROGRAM
                : CheckRunner.WarmUp.BESIDE_THE_PROGRAM;
    early = new EarlyCounts(tracker, heap, rewriting.stalls(), options.autoCheck(), program);
    publisher = new Publisher(tracker.warnings(), options, log);
    checks = new CheckRunner(this, publisher, tracker, options.timeout(), log);
  }

  /** Made when it is first needed, to spare the start-up. */
  @Override
  public synchronized Checker checker() {
    if (checker == null) {
      checker =
          new Checker(
              new Checker.Shared(
                  tracker,
                  heap,
                  rewriting.stalls(),
                  early,
                  level,
                  useWatch,
                  new Inquiries(new Causes(), rewriting),
                  new Gauges(),
                  inspection),
              new CheckOptions(
                  options.strict(),
                  options.autoCheck(),
                  attached,
                  options.memory(),
                  options.interval(),
                  options.maxPause()),
              rewriting);
    }
    return checker;
  }

  // These two are no lambdas, as the first count waits for the code that makes them.

  private final class Gauges implements Supplier<@Nullable Pools> {
    @Override
    public @Nullable Pools get() {
      try {
        return new ProcessPools(instrumentation, heap, jdk, options.processLimit());
      } catch (IOException | ReflectiveOperationException e) {
        tracker
            .warnings()
            .add(
                "pools-unseen",
                "Only the heap is watched, as this JDK's other pools cannot be read: " + e);
        return null;
      }
    }
  }

  private final class Causes implements Supplier<CauseFinder> {
    @Override
    public CauseFinder get() {
      try {
        jdk.defineInJavaBase("java.lang.LeakChaserCounters");
      } catch (IOException | ReflectiveOperationException e) {
        throw new IllegalStateException("The class of the counters could not be defined", e);
      }
      return new CodeCauseFinder(
          instrumentation,
          () ->
              heap.loadedClasses().stream()
                  .filter(type -> type.getClassLoader() != Checking.class.getClassLoader()),
          System::nanoTime);
    }
  }

  @Override
  public void prepare() {
    beforeEachCheck.run();
  }

  @Override
  public boolean rehearse() {
    return Rehearsal.run(options, publisher);
  }

  public JvmHeap heap() {
    return heap;
  }

  public HeapLevel level() {
    return level;
  }

  public UseWatch useWatch() {
    return useWatch;
  }

  public Publisher publisher() {
    return publisher;
  }

  /** Starts the thread that counts, which lasts until the agent stops. */
  public Thread start(Monitoring monitoring, @Nullable Inspection beyondHeap, boolean attached) {
    inspection = beyondHeap;
    this.attached = attached;
    checks.observe(monitoring);
    Thread watcher =
        checks.startWatching(attached || !HeapLevel.hasRoom() ? CheckRunner.WarmUp.NONE : warmUp);
    early.start(watcher);
    return watcher;
  }

  private static long classPathBytes() {
    long bytes = 0;
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator, 0)) {
      bytes += new File(entry).length();
    }
    return System.getProperty("jdk.module.path") == null ? bytes : Long.MAX_VALUE;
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

  /** With a leak test's token as the scope, it judges only what that test answers for. */
  public Report check(Trigger trigger, @Nullable Object scope) {
    readOwnLocals();
    return publisher.review(checks.run(trigger, scope));
  }

  public void checkAtExit() throws ReflectiveOperationException {
    long began = System.nanoTime();
    readOwnLocals();
    early.stop();
    Thread exiting = Thread.currentThread();
    boolean signalled = isSignalHandler(exiting);
    if (!signalled && options.exitCheck()) {
      checks.awaitCount();
    }
    checks.interruptAll();
    if (!signalled) {
      checks.awaitAll();
    }
    if (options.exitCheck()) {
      checker().exitsOn(exiting);
      Report report = signalled ? checks.runAfterASignal(began) : checks.run(Trigger.EXIT, null);
      if (options.exitCode() != 0 && publisher.failsTheRun(report, signalled)) {
        jdk.setExitCode(options.exitCode());
      }
    }
  }

  private void readOwnLocals() {
    if (hasLibrary) {
      early.readOwnLocals();
    } else if (HeapLevel.hasRoom()) {
      heap.live().useOwnLocals().readThisThread();
    }
  }

  /** The JDK runs the shutdown for each signal on a new thread, which it names after the signal. */
  private static boolean isSignalHandler(Thread thread) {
    return thread.getName().startsWith("SIG") && thread.getName().endsWith(" handler");
  }

  public void stop() {
    early.stop();
    checks.interruptAll();
    checks.awaitAll();
    checker().stop();
  }
}
