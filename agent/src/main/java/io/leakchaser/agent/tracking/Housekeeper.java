package io.leakchaser.agent.tracking;

import io.leakchaser.agent.jvm.Log;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.watch.HeapLevel;
import java.util.concurrent.locks.LockSupport;

/** The agent's background thread: it keeps the clock, sweeps the ledger and steers the sampler. */
public final class Housekeeper implements Runnable {
  /** Records arrive quickly only from hooks. */
  private static final long BUSY_TICK_MILLIS = 50;

  private static final long TICK_MILLIS = 250;
  private static final long NANOS_AFTER_NO_MEMORY = 1_000_000_000;
  private static final float SECONDS_BETWEEN_CHORES = 1;
  private static final float SECONDS_BETWEEN_SWEEPS = 5;
  private static final float SECONDS_BETWEEN_AGEINGS = 30;

  private final Tracker tracker;
  private final LedgerLimiter room;
  private final SamplerControl sampling;
  private final HeapLevel heap;
  private final Log log;

  /** Runs about once a second. */
  private final Runnable chores;

  private double lastCollection;
  private double lastSweep;
  private double lastChores;
  private double lastAgeing;

  public Housekeeper(
      Tracker tracker,
      LedgerLimiter room,
      SamplerControl sampling,
      HeapLevel heap,
      Log log,
      Runnable chores) {
    this.tracker = tracker;
    this.room = room;
    this.sampling = sampling;
    this.heap = heap;
    this.log = log;
    this.chores = chores;
  }

  @Override
  public void run() {
    CollectionWatch collections = new CollectionWatch();
    while (!Thread.currentThread().isInterrupted()) {
      try {
        boolean collected =
            collections.await(tracker.gate().areHooksOn() ? BUSY_TICK_MILLIS : TICK_MILLIS);
        tracker.clock().tick();
        tick(collected);
      } catch (InterruptedException e) {
        return;
      } catch (OutOfMemoryError e) {
        // The application is short of memory too, and even a warning would need some.
        // Each further attempt would cost it a whole-heap collection.
        heap.ranOut();
        LockSupport.parkNanos(NANOS_AFTER_NO_MEMORY);
      } catch (RuntimeException | Error e) {
        log.debug("Housekeeping failed", e);
        tracker.warnings().add("internal-error", "Housekeeping failed: " + e);
      }
    }
  }

  private void tick(boolean collected) {
    double now = tracker.clock().seconds();
    sampling.steer();
    if (collected) {
      lastCollection = now;
      heap.collected();
    }
    // The rest allocates, and may load classes.
    if (!HeapLevel.hasRoom()) {
      return;
    }
    if (collected) {
      tracker.ledger().sweepYoung();
    }
    room.make();
    if (lastCollection > lastSweep
        && now - lastSweep >= (tracker.gate().areHooksOn() ? 1 : SECONDS_BETWEEN_SWEEPS)) {
      lastSweep = now;
      tracker.ledger().sweepSurvivors();
    }
    if (now - lastChores >= SECONDS_BETWEEN_CHORES) {
      lastChores = now;
      chores.run();
    }
    if (now - lastAgeing >= SECONDS_BETWEEN_AGEINGS) {
      lastAgeing = now;
      tracker.age();
      sampling.age();
    }
  }
}
