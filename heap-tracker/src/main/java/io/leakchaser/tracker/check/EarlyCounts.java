package io.leakchaser.tracker.check;

import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.run.Stalls;
import io.leakchaser.tracker.run.StartUp;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.walk.OwnLocals;
import io.leakchaser.tracker.watch.HeapLevel;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gives a short run a history. It calls for a count each time that the program has done a good deal
 * more work, and makes the program wait if it gets to the next before that walk is done.
 *
 * <p>{@link #run} is on the application's threads, in the middle of any allocation.
 */
public final class EarlyCounts implements Runnable {
  // The next count comes when the work since the start-up has grown by one of these factors.
  private static final double FARTHER = 1.25;
  private static final double FARTHER_AFTER_A_WAIT = 1.45;

  private static final int FEWEST_TRANSACTIONS = 32;

  /**
   * A program with no more classes than this may be over before its first few transactions count.
   */
  private static final int CLASSES_OF_A_SMALL_PROGRAM = 40;

  private static final double LONGEST_WAIT_SECONDS = 1.5;
  private static final long QUIET_WORK = 256 << 10;
  private static final long WORK_OF_FIRST_TRANSACTIONS = 1 << 20;

  /** A count that is not done in the time of so many walks was put off, and is not waited for. */
  private static final int WALKS_OF_A_PROMPT_COUNT = 2;

  /** Before its code has ever run. */
  private static final long NANOS_OF_THE_FIRST_WALK = 80_000_000;

  /** The rest of the time that the program may stand still is for reading its variables. */
  private static final long NANOS_LEFT_FOR_ROOTS = 20_000_000;

  /** What is known of the program before it runs. */
  public enum Program {
    /** It has no libraries, and may be over in a moment. */
    SMALL,
    WITH_LIBRARIES,
    /** It has libraries, and its start-up ends when a method that the user has named runs. */
    WITH_NAMED_TRANSACTIONS
  }

  private final Clock clock;
  private final StartUp startUp;
  private final Stalls stalls;
  private final Heap heap;
  private final boolean mayWait;
  private final Program program;
  private volatile @Nullable Thread counter;
  private volatile @Nullable OwnLocals ownLocals;
  private volatile boolean counting = true;
  private volatile boolean requested;
  private volatile boolean guarding;

  /** While it is not zero, threads wait until this time. */
  private volatile long heldUntil;

  private volatile long heldSince;
  private volatile long requestedAt;
  private volatile long nextWork;
  private volatile long nextTransactions = FEWEST_TRANSACTIONS;
  private volatile long walkNanos = NANOS_OF_THE_FIRST_WALK;
  private long workAtStart = -1;

  public EarlyCounts(Tracker tracker, Heap heap, Stalls stalls, boolean mayWait, Program program) {
    this.program = program;
    clock = tracker.clock();
    startUp = tracker.startUp();
    this.stalls = stalls;
    this.heap = heap;
    this.mayWait = mayWait;
    // Links what the application's threads will run, as they may be loading a class then.
    hold(0);
    await();
    LockSupport.unpark(counter);
    HeapLevel.hasRoom();
    isDue();
    StartUp.isInitialisingAClass();
    release();
    // They may also have next to no stack left. The JDK's stack walker goes through method handles,
    // and an overflow in those makes the JVM load the exceptions that they catch.
    loadIfPresent("java.lang.invoke.WrongMethodTypeException");
    loadIfPresent("java.lang.invoke.InvokerBytecodeGenerator$BytecodeGenerationException");
    loadIfPresent("java.lang.invoke.MethodHandle$1");
    loadIfPresent("java.lang.reflect.InvocationTargetException");
  }

  private static void loadIfPresent(String name) {
    Class.forName(Object.class.getModule(), name);
  }

  /** The thread is woken when a count is due. */
  public void start(Thread counts) {
    counter = counts;
    clock.setDensity(Clock.Density.STARTING);
    clock.observe(this);
  }

  @Override
  public void run() {
    readOwnLocals();
    if (counting && !requested && isDue()) {
      request();
    } else if (counting && requested && heldUntil == 0 && isRunningAway()) {
      holdForTheCount();
    }
    if (guarding && heldUntil == 0 && HeapLevel.free() < Runtime.getRuntime().maxMemory() / 4) {
      guarding = false;
      hold(0);
    }
    if (heldUntil != 0) {
      await();
    }
  }

  /** Of the calling thread, if walks go by those. */
  public void readOwnLocals() {
    OwnLocals locals = ownLocals;
    if (locals != null && HeapLevel.hasRoom()) {
      locals.readThisThread();
    }
  }

  private boolean isDue() {
    long transactions = clock.transactions();
    if (transactions == 0 && workAtStart < 0 && isStillStarting()) {
      return false;
    }
    if (workAtStart < 0
        && transactions < FEWEST_TRANSACTIONS
        && transactions > 0
        && (startUp.ownClasses() > CLASSES_OF_A_SMALL_PROGRAM
            || clock.work() - startUp.workAtLastLoad() < WORK_OF_FIRST_TRANSACTIONS)) {
      return false;
    }
    return transactions >= nextTransactions
        || (clock.work() >= nextWork
            && !startUp.isUnderWay()
            && (workAtStart >= 0 || !StartUp.isInitialisingAClass()));
  }

  /** Before its first transaction. */
  private boolean isStillStarting() {
    return program == Program.WITH_NAMED_TRANSACTIONS
        ? clock.seconds() < LONGEST_WAIT_SECONDS
        : program == Program.WITH_LIBRARIES && clock.work() - startUp.workAtLastLoad() < QUIET_WORK;
  }

  private void request() {
    boolean isFirst = workAtStart < 0;
    if (isFirst) {
      workAtStart = startUp.workAtLastLoad();
      clock.leaveOutWorkUntil(workAtStart);
      // Not left to the thread that counts, as a short run may be over before its first count is.
      clock.setDensity(Clock.Density.WANTING);
    }
    setNextCount(FARTHER);
    requestedAt = System.nanoTime();
    requested = true;
    // Until now the samples were too few to tell in time that the program runs away.
    if (isFirst) {
      holdForTheCount();
    }
    LockSupport.unpark(counter);
  }

  private boolean isRunningAway() {
    return (clock.transactions() >= nextTransactions || clock.work() >= nextWork)
        && System.nanoTime() - requestedAt < WALKS_OF_A_PROMPT_COUNT * walkNanos;
  }

  private void holdForTheCount() {
    if (hold(walkNanos / 4)) {
      setNextCount(FARTHER_AFTER_A_WAIT);
      LockSupport.unpark(counter);
      // The walk may have ended meanwhile.
      if (!requested) {
        release();
      }
    }
  }

  private void setNextCount(double farther) {
    nextWork = workAtStart + (long) (farther * (clock.work() - workAtStart));
    nextTransactions = Math.max(FEWEST_TRANSACTIONS, (long) (farther * clock.transactions()));
  }

  /** Returns false if the threads may not wait for at least so long. */
  private boolean hold(long leastNanos) {
    long allowed = stalls.allowed() - NANOS_LEFT_FOR_ROOTS;
    if (mayWait && allowed > leastNanos) {
      heldSince = System.nanoTime();
      heldUntil = (heldSince + allowed) | 1;
    }
    return heldUntil != 0;
  }

  private void await() {
    long began = System.nanoTime();
    for (long until;
        counter != null && (until = heldUntil) != 0 && until - System.nanoTime() > 0; ) {
      heap.nap();
    }
    stalls.ended(System.nanoTime() - began);
    if (heldUntil != 0 && heldUntil - System.nanoTime() <= 0) {
      release();
    }
  }

  private void release() {
    heldUntil = 0;
  }

  // The rest is for the thread that counts.

  boolean isRequested() {
    return requested;
  }

  boolean isHolding() {
    return heldUntil != 0;
  }

  /** How long all threads may be stopped, beside the wait that some are in. */
  long pauseNanos() {
    return mayWait
        ? Math.max(0, stalls.allowed() - (heldUntil == 0 ? 0 : System.nanoTime() - heldSince))
        : 0;
  }

  /** Lets the program go on, and call for the next count. */
  void walked(long nanos) {
    walkNanos = nanos;
    requested = false;
    release();
  }

  /**
   * While code of the agent runs for the first time, a program that is about to fill the heap waits
   * for it. A class of the JDK that finds no memory as it is initialised stays broken for good.
   */
  void guard(boolean on) {
    guarding = on;
    if (!on && !requested) {
      release();
    }
    listen();
  }

  /** The threads read their own variables for as long as that is not null. */
  void update(boolean isYoung, @Nullable OwnLocals locals) {
    counting = isYoung;
    ownLocals = locals;
    listen();
  }

  private void listen() {
    clock.observe(counting || guarding || ownLocals != null ? this : null);
  }

  /** For good, as the JVM is ending or the agent is being stopped. */
  public void stop() {
    counting = false;
    counter = null;
    clock.observe(null);
    release();
  }
}
