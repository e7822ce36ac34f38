package io.leakchaser.tracker.track;

import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.regions.Stacks;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import java.util.Set;

/**
 * Makes samples of new threads and generated classes, which are too few and small for the JVM's.
 */
public final class RareObjects {
  /**
   * So many of one class or kind are sampled each time that their number grows by a factor of e.
   */
  private static final int QUOTA = 1_000;

  /** Only with so many classes of one kind is it worth a stack to learn why they are defined. */
  private static final int FEWEST_OF_A_KIND = 8;

  /** The methods that load or generate a class only once, for their first caller. */
  private static final Set<String> LINKAGE =
      Set.of(
          "loadClass",
          "loadClassOrNull",
          "<clinit>",
          "linkCallSite",
          "linkDynamicConstant",
          "linkMethod",
          "linkMethodHandleConstant",
          "compileToBytecode",
          "loadSpecies",
          "acquireMethodAccessor",
          "acquireConstructorAccessor",
          "generateMethod",
          "generateConstructor");

  private final ThreadStates threads;
  private final Sites sites;
  private final RecordMaker records;
  private volatile boolean anyThread;

  RareObjects(ThreadStates threads, Sites sites, RecordMaker records) {
    this.threads = threads;
    this.sites = sites;
    this.records = records;
  }

  public void threadCreated(Thread created) {
    Site site = sites.get(created.getClass().getName().hashCode());
    if (site.draw(threads, QUOTA) > 0) {
      anyThread = true;
      sample(created, site);
    }
  }

  public void classDefined(Class<?> type) {
    String name = type.getName();
    String kind = StableNames.withoutNumbers(StableNames.stable(name));
    if (!kind.equals(name)) {
      Site site = sites.get(kind.hashCode());
      if (site.draw(threads, QUOTA) > 0 && site.heat >= FEWEST_OF_A_KIND) {
        sample(type, site);
      }
    }
  }

  private void sample(Object object, Site site) {
    ThreadState thread = threads.get();
    if (!thread.enter()) {
      return;
    }
    try {
      // The allocation hooks make a record of all that a CHECK transaction creates.
      if (!thread.isInCheck() || thread.isInShare()) {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        if (!(object instanceof Class && isLinkage(stack))) {
          records.trackWithStack(thread, object, site, Stacks.ofCreation(stack, object));
        }
      }
    } finally {
      thread.exit();
    }
  }

  private static boolean isLinkage(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      if (LINKAGE.contains(frame.getMethodName())) {
        return true;
      }
    }
    return false;
  }

  public boolean hasSeenThreads() {
    return anyThread;
  }
}
