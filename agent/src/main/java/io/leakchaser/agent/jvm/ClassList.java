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

  private final Instrumentation instrumentation;
  private WeakClasses listed = new WeakClasses();
  private long listedAt;

  ClassList(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Whether the application can do without a collection for as long as a listing takes. */
  public static boolean isSafeToList() {
    return HeapLevel.free() > Runtime.getRuntime().maxMemory() / PARTS_OF_THE_HEAP_FREE;
  }

  synchronized WeakClasses get() {
    if (listed.size() == 0 || isSafeToList() || System.nanoTime() - listedAt > OLDEST_NANOS) {
      listed = WeakClasses.loadedIn(instrumentation);
      listedAt = System.nanoTime();
    }
    return listed;
  }
}
