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

  // What next returns in place of a sample.
  public static final int NO_SAMPLE = -1;
  public static final int BUSY = -2;

  public static final int STACK_DEPTH = 32;

  // Where next puts a sample's objects and numbers. From FRAMES on come hashes of its frames' text.
  public static final int OBJECT = 0;
  public static final int OWNER = 1;
  public static final int SIZE = 0;
  public static final int NANOS = 1;
  public static final int SHARED = 2;
  public static final int FRAMES = 3;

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

  /**
   * Returns 0, or JVMTI's error code. The first five arguments lead it to the fields that tell a
   * thread's transaction.
   *
   * @param clock where it counts the bytes allocated, and reads how it is to sample
   * @param observer runs on each sampled thread, for as long as the clock asks for that
   */
  public native int startSampling(
      ThreadLocal<?> states,
      Class<?> stateClass,
      Class<?> frameClass,
      String frameDescriptor,
      String ownerDescriptor,
      long[] clock,
      Runnable observer);

  /** Drops the samples. Returns false while threads are still taking one, and is then repeated. */
  public native boolean stopSampling();

  /** Turns the JVM's events off or on again, and keeps the samples. */
  public native void enableSampling(boolean enabled);

  public native boolean hasSampledThisThread();

  /** Samples the first few of these classes far more densely than others. */
  public native void want(Class<?>[] classes);

  /** Adjusts the sampling interval. */
  public native void steer();

  /** Empties the cache of frames. */
  public native void forgetFrames();

  /**
   * Takes the oldest sample that is alive.
   *
   * @param onlySurvivors whether it must have been taken before the collector's last pause
   * @return how many frames it has, or {@link #NO_SAMPLE}, or {@link #BUSY}
   */
  public native int next(boolean onlySurvivors, @Nullable Object[] objects, long[] numbers);

  /** The text of a frame of the sample that was last taken. */
  public native String frame(int index);

  /**
   * Finds the roots of all running threads but the caller and of JNI or, given virtual threads, of
   * those that are unmounted. Null means that they are too many, or that memory has run out.
   *
   * @param ignored a class whose instances are left out
   * @return a Reference[] to the objects; a long[] with two numbers for each root, the index of its
   *     object (negative for none) and its thread's id (0 for none); and a String[] with each
   *     root's method, which is null if a collection made it unsafe to look them up
   */
  public native @Nullable Object @Nullable [] roots(
      long callerId, Thread @Nullable [] virtualThreads, Class<?> ignored);

  /**
   * A class's statics or its instance fields: for each the first letter of its descriptor, its name
   * and a semicolon. Null if the class has not been prepared.
   *
   * @param ids gets the ids of as many of them as fit
   */
  public native @Nullable String declaredFields(Class<?> type, boolean statics, long[] ids);

  /** Initialises no class. The id must be that of one of this class's static references. */
  public native @Nullable Object staticReference(Class<?> type, long id);

  /** The sort is J or I. */
  public native long staticNumber(Class<?> type, long id, char sort);

  public native int frameCount(Thread thread);

  /** Of the calling thread. */
  public native long processorNanos();

  /** Sleeps for a moment. Parking would use up the thread's permit, and sleeping its interrupt. */
  public native void nap();
}
