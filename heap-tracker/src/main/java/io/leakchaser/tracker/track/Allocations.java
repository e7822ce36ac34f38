package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.run.Clock;

/**
 * Receives what the hooks report. Where {@link ThreadState#tracksEveryObject} says so, each object
 * gets a record. All others are sampled: by the JVM or, failing that, here.
 */
public final class Allocations {
  private static final int ELEMENTS_FOR_EACH_OBJECT = 8;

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
        takeSample(object, site, false);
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
          records.track(thread, object, site, weight, false);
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
    return thread.isInShare() || (thread.isInLinkage() && thread.isInCheck());
  }

  private void takeSample(Object object, Site site, boolean needsStack) {
    ThreadState thread = threads.get();
    float weight = site.stride;
    sites.restart(site, thread, !thread.isBusy());
    if (thread.enter()) {
      try {
        clock.allocated(weight);
        records.track(thread, object, site, weight, needsStack);
        clock.progressed();
      } finally {
        thread.exit();
      }
    }
  }

  /**
   * A long array or string counts as many objects, or one that keeps growing would get no sample.
   */
  public void allocatedLong(Object array, int length, int key) {
    boolean done = gate.hearsEverything() && trackIfAllAreWanted(array, key);
    if (!done && gate.hooksSample) {
      Site site = sites.get(~key);
      site.countdown -= length / ELEMENTS_FOR_EACH_OBJECT;
      if (site.countdown <= 0) {
        site.heat += length / ELEMENTS_FOR_EACH_OBJECT;
        takeSample(array, site, true);
      }
    }
  }
}
