package io.leakchaser.tracker.live;

import org.jspecify.annotations.Nullable;

/**
 * Receives what the hooks report. Where {@link ThreadState#tracksEveryObject} says so, each object
 * gets a record. All others are sampled: by the JVM or, failing that, here.
 */
public final class Allocations {
  private final ThreadStates threads;
  private final Clock clock;
  private final HookGate gate;
  private final Sites sites;
  private final AssertionRecorder assertions;
  private final RecordMaker records;

  Allocations(
      ThreadStates threads,
      Clock clock,
      HookGate gate,
      Sites sites,
      AssertionRecorder assertions,
      RecordMaker records) {
    this.threads = threads;
    this.clock = clock;
    this.gate = gate;
    this.sites = sites;
    this.assertions = assertions;
    this.records = records;
  }

  public void allocated(Object object, int key) {
    // The gate spares programs that only sample a look at the thread's state.
    boolean done = gate.hearsEverything() && trackIfAllAreWanted(object, key);
    if (!done && gate.hooksSample) {
      Site site = sites.get(key);
      if (--site.countdown <= 0) {
        takeSample(object, site);
      }
    }
  }

  /** Returns false if the object is left to sampling. */
  private boolean trackIfAllAreWanted(Object object, int key) {
    ThreadState thread = threads.get();
    if (!thread.enter()) {
      return true;
    }
    try {
      assertions.allocated(object);
      if (!thread.tracksEveryObject()) {
        return false;
      }
      if (!isExempt(thread)) {
        Site site = sites.get(key);
        // With sampling off, a record that the ledger would only thin away is not worth making.
        int weight = thread.isInCheck() ? 1 : site.thinnedTo;
        if (weight == 1 || thread.nextInt(weight) == 0) {
          clock.allocated(weight);
          records.track(thread, object, site, weight);
        }
      }
      return true;
    } finally {
      thread.exit();
    }
  }

  /**
   * Class loading counts as shared only in CHECK. INFER watches it, since failed look-ups of
   * classes can leak.
   */
  private static boolean isExempt(ThreadState thread) {
    return thread.isInShare() || (thread.linkage > 0 && thread.isInCheck());
  }

  private void takeSample(Object object, Site site) {
    ThreadState thread = threads.get();
    float weight = site.stride;
    sites.restart(site, thread, !thread.busy);
    if (site.isSparing(object)) {
      site.stride = 1;
      site.countdown = 1;
    }
    if (thread.enter()) {
      try {
        clock.allocated(weight);
        records.track(thread, object, site, weight);
      } finally {
        thread.exit();
      }
    }
  }

  /** A long array or string; {@code source} is the array that it extends, where that is known. */
  public void allocatedLong(Object array, int length, @Nullable Object source, int key) {
    Site site = sites.get(key);
    // A known source may have been made at another site, so its history is filed by its type.
    Site home = source == null ? site : siteFor(source.getClass());
    int slot = ArrayHistories.slotOfPredecessor(home, length, source);
    if (slot != ArrayHistories.NONE || length > site.longestArray) {
      ThreadState thread = threads.get();
      if (thread.enter()) {
        try {
          if ((gate.hooksSample || thread.tracksEveryObject()) && !isExempt(thread)) {
            records.trackLongArray(thread, array, length, site, home, slot);
          }
        } finally {
          thread.exit();
        }
      }
    }
    allocated(array, key);
  }

  /**
   * The JVM samples by size and would miss threads, so they are added to its sample. Allocation
   * hooks see them like any other object.
   */
  public void threadCreated(Thread created) {
    SampleSource jvm = gate.jvmSampler;
    if (jvm != null && !gate.hooksSample) {
      Site kind = siteFor(created.getClass());
      if (--kind.countdown <= 0) {
        float weight = kind.stride;
        kind.heat += kind.stride;
        kind.restart(threads.get(), Site.MOST_SPARED);
        jvm.add(created, weight);
      }
    }
  }

  /** Generated classes are few and may leak, so each gets a record. */
  public void classDefined(Class<?> type) {
    SampleSource jvm = gate.jvmSampler;
    if (jvm != null && !gate.hooksSample) {
      jvm.add(type, 1);
      return;
    }
    ThreadState thread = threads.get();
    if (thread.enter()) {
      try {
        if (thread.linkage == 0 && !thread.isInCheck() && !thread.isInShare()) {
          records.track(thread, type, siteFor(Class.class), 1);
        }
      } finally {
        thread.exit();
      }
    }
  }

  private Site siteFor(Class<?> type) {
    return sites.get(type.getName().hashCode());
  }

  public void enterLinkage() {
    threads.get().linkage++;
  }

  public void exitLinkage() {
    ThreadState thread = threads.get();
    thread.linkage = Math.max(0, thread.linkage - 1);
  }
}
