package io.leakchaser.tracker.run;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The measures of how far a run has come. */
public final class Clock {
  // The native library shares these slots, and names them in tracker.c.
  private static final int SAMPLED_WORK = 0;
  private static final int CALLS_BACK = 1;
  private static final int DENSITY = 2;
  private static final int HOOKED_WORK = 3;

  public static final int NO_NUMBER = -1;

  /** Each of these types makes every moment that a history keeps a little larger. */
  private static final int MOST_TYPES = 64;

  private static final int STRIPES = 8;

  /** Keeps the counts of transactions on different cache lines. */
  private static final int SPACING = 8;

  /** Work is counted in bytes, and hooks count objects. */
  private static final int TYPICAL_BYTES = 32;

  /**
   * The JVM makes one for the transformer. Loading and initialising take as much again, or more.
   */
  private static final int COPIES_OF_A_CLASS_FILE = 2;

  /** Of each stretch, so that the clock never stands still or goes back. The rest comes later. */
  private static final double MOST_OF_THE_WORK_LEFT_OUT = 0.9;

  /** A longer time between two ticks means that the process was stopped, and does not count. */
  private static final long LONGEST_TICK_NANOS = 2_000_000_000;

  /** The observer hears of so many transactions each time that their number doubles. */
  private static final int HEARD_FOR_EACH_DOUBLING = 8;

  /** How densely the JVM samples, in sixteenths of the usual. */
  public enum Density {
    /** What a program makes as it starts says little about leaks. */
    STARTING(2),
    USUAL(16),
    /** A holder may be rising, and nobody knows yet where its members are made. */
    WANTING(128);

    private final int sixteenths;

    Density(int sixteenths) {
      this.sixteenths = sixteenths;
    }
  }

  /** When the last tick came, and how much time before it does not count. */
  private record Tick(long nanos, long lost) {}

  private final long[] shared = new long[HOOKED_WORK + 1];
  private final AtomicLongArray ended = new AtomicLongArray(STRIPES * SPACING);
  private final LongSupplier nanos;
  private volatile LongAdder[] types = {};
  private volatile Tick tick;
  private volatile long workToLeaveOut;
  private volatile long workLeftOut;
  private volatile long workAtLastMoment;
  private boolean hasBeenRead;
  private volatile @Nullable Runnable observer;

  public Clock() {
    this(
        new LongSupplier() {
          @Override
          public long getAsLong() {
            return System.nanoTime();
          }
        });
  }

  Clock(LongSupplier nanos) {
    this.nanos = nanos;
    tick = new Tick(nanos.getAsLong(), nanos.getAsLong());
    setDensity(Density.USUAL);
  }

  public Moment now() {
    hasBeenRead = true;
    LongAdder[] counts = types;
    long[] byType = new long[counts.length];
    for (int type = 0; type < byType.length; type++) {
      byType[type] = counts[type].sum();
    }
    long work = work();
    long most = (long) (MOST_OF_THE_WORK_LEFT_OUT * Math.max(0, work - workAtLastMoment));
    workLeftOut = Math.min(workToLeaveOut, workLeftOut + most);
    workAtLastMoment = work;
    return new Moment(transactions(), (double) (work - workLeftOut), seconds(), byType);
  }

  /** Puts a type's count into every later moment, and returns its number there, or NO_NUMBER. */
  public synchronized int addType(LongAdder ended) {
    int number = types.length;
    if (number == MOST_TYPES) {
      return NO_NUMBER;
    }
    LongAdder[] more = Arrays.copyOf(types, number + 1);
    more[number] = ended;
    types = more;
    return number;
  }

  /** Start-up is most of a short run's work. It is left out of all moments, or of none. */
  public void leaveOutWorkUntil(long work) {
    if (!hasBeenRead) {
      workToLeaveOut = work;
      workLeftOut = work;
      workAtLastMoment = work;
    }
  }

  /**
   * So is what a class costs to load later on. A leak would otherwise seem to slow down whenever
   * other code runs for the first time. Not synchronised: a lost addition does little harm.
   */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  void leaveOutLoading(int classFileBytes) {
    // Hooks count objects, and a class file is only one.
    if (shared[SAMPLED_WORK] > 0) {
      workToLeaveOut += (long) COPIES_OF_A_CLASS_FILE * classFileBytes;
    }
  }

  public long transactions() {
    long sum = 0;
    for (int stripe = 0; stripe < STRIPES; stripe++) {
      sum += ended.get(stripe * SPACING);
    }
    return sum;
  }

  public long work() {
    return shared[SAMPLED_WORK] + shared[HOOKED_WORK];
  }

  public double seconds() {
    Tick last = tick;
    return (last.nanos + Math.min(LONGEST_TICK_NANOS, nanos.getAsLong() - last.nanos) - last.lost)
        / 1e9;
  }

  /** For one thread to call, several times a second. */
  public void tick() {
    Tick last = tick;
    long now = nanos.getAsLong();
    tick = new Tick(now, last.lost + Math.max(0, now - last.nanos - LONGEST_TICK_NANOS));
  }

  /** A plain array, so that the native library can use it without calling a method. */
  public long[] sharedWithLibrary() {
    return shared;
  }

  public void setDensity(Density density) {
    shared[DENSITY] = density.sixteenths;
  }

  /**
   * The observer runs on the application's threads as they make progress, in the middle of any
   * allocation. So it must take no lock and load no class.
   */
  public void observe(@Nullable Runnable progress) {
    observer = progress;
    shared[CALLS_BACK] = progress == null ? 0 : 1;
  }

  /** To be called on a thread that has just been sampled. */
  public void progressed() {
    Runnable present = observer;
    if (present != null) {
      present.run();
    }
  }

  public void transactionEnded(int thread) {
    long count = ended.incrementAndGet(thread % STRIPES * SPACING);
    if (observer != null
        && count % (1 + Long.highestOneBit(count) / HEARD_FOR_EACH_DOUBLING) == 0) {
      progressed();
    }
  }

  /** Not synchronised: a lost addition only stretches the clock a little. */
  public void allocated(double objects) {
    shared[HOOKED_WORK] += (long) (objects * TYPICAL_BYTES);
  }
}
