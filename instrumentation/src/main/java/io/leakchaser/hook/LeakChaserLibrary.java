package io.leakchaser.hook;

import org.jspecify.annotations.Nullable;

/**
 * The methods of the JVMTI library, whose source is in agent/src/main/c. As a part of java.base
 * this class may load it without a warning, and it stays loaded from one attach to the next. Only
 * the agent can make an instance, by reflection.
 */
public final class LeakChaserLibrary {
  /** What {@link #startSampling} returns if another agent samples allocations. */
  public static final int CAPABILITY_TAKEN = 98;

  /** Asks {@link #next} for the samples that were taken before the collector's last pause. */
  public static final int SURVIVORS = -1;

  public static final int NO_SAMPLE = -1;
  public static final int STACK_DEPTH = 32;

  // Where next puts a sample's objects and numbers.
  public static final int OBJECT = 0;
  public static final int OWNER = 1;
  public static final int SIZE = 0;
  public static final int WEIGHT = 1;
  public static final int ARRAY_LENGTH = 2;
  public static final int BY_BYTES = 3;
  public static final int NANOS = 4;
  public static final int TRANSACTIONS = 5;
  public static final int WORK = 6;
  public static final int SITE = 7;
  public static final int SITE_BIRTHS = 8;
  public static final int SITE_FIRST_WORK = 9;
  public static final int SHARED = 10;
  public static final int NUMBERS = 11;

  /** In place of a thread's id, marks a root that is itself a running thread. */
  public static final long IS_THREAD = -1;

  private static volatile boolean loaded;

  private LeakChaserLibrary() {}

  public boolean isLoaded() {
    return loaded;
  }

  public void load(String path) {
    System.load(path);
    loaded = true;
  }

  /** Whether the object that it watches has been collected. If so, it watches this one next. */
  public native boolean hasCollected(Object garbage);

  /** What the samples since the collector's last pause stand for. */
  public native long bytesSincePause();

  /** Read here, inside java.base, as JMX must not be started. */
  public String[] jvmArguments() throws ReflectiveOperationException {
    return (String[])
        Class.forName("jdk.internal.misc.VM").getMethod("getRuntimeArguments").invoke(null);
  }

  /**
   * Returns 0, or JVMTI's error code. The first four arguments lead it to the fields that it reads.
   *
   * @param pinnableHeap the heap's maximum in bytes if young collections keep sampled garbage, or
   *     else 0
   */
  public native int startSampling(
      ThreadLocal<?> states,
      Class<?> stateClass,
      Class<?> frameClass,
      long[] clock,
      long pinnableHeap);

  /** Drops the samples. Returns false while threads are still taking one, and is then repeated. */
  public native boolean stopSampling();

  public native boolean hasSampledThisThread();

  /** Makes a sample of a new thread or class, with the stack below the hook. */
  public native void add(Object object, float weight);

  /** Adjusts the sampling interval. */
  public native void steer();

  /**
   * Halves the longest array length that is known for each site, and empties the cache of frames.
   */
  public native void age();

  /**
   * Takes the oldest sample that is alive, or is the longest array of its site so far.
   *
   * @param mostLeft how many may stay behind, or {@link #SURVIVORS}
   * @param frames gets a hash of each frame's text
   * @return how many frames it has, or {@link #NO_SAMPLE}
   */
  public native int next(int mostLeft, @Nullable Object[] objects, double[] numbers, long[] frames);

  /** The text of a frame of the sample that was last taken. */
  public native String frame(int index);

  /**
   * Finds the roots of all running threads but the caller and of JNI or, given virtual threads, of
   * those that are unmounted. Null means that memory has run out.
   *
   * @param ignored a class whose instances are left out
   * @return an Object[] of the objects; a long[] with two numbers for each root, the index of its
   *     object (negative for none) and its thread's id (0 for none); and a String[] with each
   *     root's method, which is null if a collection made it unsafe to look them up
   */
  public native @Nullable Object @Nullable [] roots(
      long callerId, Thread @Nullable [] virtualThreads, Class<?> ignored);

  /** For each field: its name, its descriptor, and null unless it is static. */
  public native @Nullable String @Nullable [] declaredFields(Class<?> type);
}
