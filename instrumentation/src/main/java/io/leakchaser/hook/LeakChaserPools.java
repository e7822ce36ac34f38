package io.leakchaser.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * The native library's samples of what was taken from a pool and not given back. Probes call the
 * static methods. Only the agent can make an instance, by reflection, and its methods throw {@link
 * UnsatisfiedLinkError} if the library is not loaded.
 *
 * <p>The JVM warns when a method of Unsafe is bound anew, unless a class of its own loader asks. So
 * the native methods are called from here.
 */
public final class LeakChaserPools {
  public static final int MALLOC = 0;
  public static final int DESCRIPTORS = 1;
  public static final int BUFFERS = 2;

  // Where next puts a sample's numbers.
  public static final int HANDLE = 0;
  public static final int BYTES = 1;
  public static final int WEIGHT = 2;
  public static final int SITE = 3;
  public static final int NUMBERS = 4;

  /** For the agent's threads. No probe or hook takes it. */
  private static final Object CONTROL = new Object();

  private LeakChaserPools() {}

  /** A buffer is known by its hash, as one that was never released may well be collected. */
  public static void acquired(boolean direct, Object buffer, int bytes) {
    if (direct) {
      take(System.identityHashCode(buffer), bytes);
    }
  }

  public static void resized(Object buffer, int bytes) {
    resize(System.identityHashCode(buffer), bytes);
  }

  public static void released(Object buffer) {
    give(System.identityHashCode(buffer));
  }

  /** Returns null, or why the pool cannot be watched. Either way, {@link #stop} must follow. */
  public @Nullable String start(int pool) {
    // Links what probes call, while it does nothing yet.
    acquired(true, this, 0);
    resized(this, 0);
    released(this);
    synchronized (CONTROL) {
      return text(start0(pool));
    }
  }

  /**
   * Reaches libraries that were loaded since, and frees unused sites' numbers. Returns null, or why
   * the watch cannot go on.
   */
  public @Nullable String renew(int pool) {
    synchronized (CONTROL) {
      return text(renew0(pool));
    }
  }

  /** Takes the hooks out, and drops the samples. */
  public void stop(int pool) {
    synchronized (CONTROL) {
      stop0(pool);
    }
  }

  /**
   * Reads a sample.
   *
   * @param position 0, or what the last call returned
   * @return -1 if there was none left to read
   */
  public int next(int pool, int position, long[] numbers) {
    return next0(pool, position, numbers);
  }

  /** A line for the native library and one for each frame; null while it is being written. */
  public @Nullable String site(int pool, int site) {
    synchronized (CONTROL) {
      return text(site0(pool, site));
    }
  }

  /** Returns the allocator's name, or null if it keeps no figures. */
  public @Nullable String allocator(long[] usedAndFree) {
    synchronized (CONTROL) {
      return text(allocator0(usedAndFree));
    }
  }

  /** Where the Java heap's addresses start and end. They are equal if that is not known. */
  public long[] heap() {
    long[] range = new long[2];
    heap0(range);
    return range;
  }

  private static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  private static native void take(int hash, int bytes);

  private static native void resize(int hash, int bytes);

  private static native void give(int hash);

  private static native byte @Nullable [] start0(int pool);

  private static native byte @Nullable [] renew0(int pool);

  private static native void stop0(int pool);

  private static native int next0(int pool, int position, long[] numbers);

  private static native byte @Nullable [] site0(int pool, int site);

  private static native byte @Nullable [] allocator0(long[] numbers);

  private static native void heap0(long[] numbers);
}
