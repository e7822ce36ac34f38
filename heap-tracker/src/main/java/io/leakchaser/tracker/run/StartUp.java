package io.leakchaser.tracker.run;

/**
 * Tells a program that is starting by the classes that it loads. Its heap says little then, and a
 * count would slow it down. Any thread may use it, and a lost update does no harm.
 */
public final class StartUp {
  /** Each new class stands for this much allocation that is still to come. */
  private static final long BYTES_FOR_EACH_CLASS = 128 << 10;

  /**
   * The most that has to pass with no new class: some for any program, and more for a large one.
   */
  private static final long QUIET_BYTES = 32 << 10;

  private static final long QUIET_BYTES_FOR_EACH_CLASS = 3 << 10;

  private static final long LATELY_NANOS = 700_000_000;
  private static final int NAME_BITS = 1 << 18;

  private final Clock clock;
  private final long[] names = new long[NAME_BITS / Long.SIZE];
  private long lastLoad = System.nanoTime();
  private long workAtLastLoad;
  private int ownClasses;
  private long quietFrom = QUIET_BYTES;

  public StartUp(Clock clock) {
    this.clock = clock;
  }

  /** A name that comes again, or with another number, is a redeploy's or a generator's. */
  public void classLoaded(String name, boolean ofJdk, int fileBytes) {
    int hash = 0;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      hash = c >= '0' && c <= '9' ? hash : 31 * hash + c;
    }
    int word = (hash >>> 6) & (names.length - 1);
    if ((names[word] & 1L << hash) == 0) {
      names[word] |= 1L << hash;
      ownClasses += ofJdk ? 0 : 1;
      lastLoad = System.nanoTime();
      clock.leaveOutLoading(fileBytes);
      long work = clock.work();
      workAtLastLoad = work;
      quietFrom = Math.min(Math.max(work, quietFrom) + BYTES_FOR_EACH_CLASS, work + quietBytes());
    }
  }

  /** How much a program of this size allocates, at most, before it counts as started. */
  private long quietBytes() {
    return QUIET_BYTES + QUIET_BYTES_FOR_EACH_CLASS * ownClasses;
  }

  public long workAtLastLoad() {
    return workAtLastLoad;
  }

  public boolean hasLoadedLately() {
    return System.nanoTime() - lastLoad < LATELY_NANOS;
  }

  public int ownClasses() {
    return ownClasses;
  }

  public boolean isUnderWay() {
    return ownClasses == 0 || clock.work() < quietFrom;
  }

  /** Whether the calling thread is, or is loading one or linking a call site. */
  public static boolean isInitialisingAClass() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")
          || frame.getMethodName().equals("loadClass")
          || frame.getClassName().equals("java.lang.invoke.MethodHandleNatives")) {
        return true;
      }
    }
    return false;
  }
}
