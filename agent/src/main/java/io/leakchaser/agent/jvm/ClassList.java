package io.leakchaser.agent.jvm;

import io.leakchaser.instrumentation.core.WeakClasses;
import io.leakchaser.tracker.watch.HeapLevel;
import java.lang.instrument.Instrumentation;

/**
 * The loaded classes. Listing them keeps dead loaders for a moment, so a short heap gets an old
 * list.
 */
public final class ClassList {
  private static final int PARTS_OF_THE_HEAP_FREE = 4;
  private static final long OLDEST_NANOS = 10_000_000_000L;

  /** A program that is seen to drop classes depends on their collection, and is listed seldom. */
  private static final int MANY_UNLOADED = 8;

  private static final long NANOS_AMID_UNLOADING = 2_000_000_000L;

  private final Instrumentation instrumentation;
  private WeakClasses listed = new WeakClasses();
  private long listedAt;
  private long sawUnloadingAt = System.nanoTime() - OLDEST_NANOS;

  ClassList(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Whether the application can do without a collection for as long as a listing takes. */
  public static boolean isSafeToList() {
    return HeapLevel.free() > Runtime.getRuntime().maxMemory() / PARTS_OF_THE_HEAP_FREE;
  }

  synchronized Iterable<Class<?>> get() {
    if (listed.size() == 0 || mayListAgain()) {
      listed = WeakClasses.loadedIn(instrumentation);
      listedAt = System.nanoTime();
    }
    return listed;
  }

  /** Our thread may lose the processor in the middle of a listing, so each is a risk. */
  private boolean mayListAgain() {
    long now = System.nanoTime();
    sawUnloadingAt = listed.dead() >= MANY_UNLOADED ? now : sawUnloadingAt;
    if (now - listedAt > OLDEST_NANOS) {
      return true;
    }
    return now - sawUnloadingAt > OLDEST_NANOS
        ? isSafeToList()
        : now - listedAt > NANOS_AMID_UNLOADING
            && HeapLevel.free() > Runtime.getRuntime().maxMemory() / 2;
  }
}
