package io.leakchaser.agent.tracking;

import io.leakchaser.agent.jvm.Log;
import io.leakchaser.tracker.live.Tracker;
import java.util.concurrent.locks.LockSupport;

/** The agent's background thread: it sweeps the ledger after collections and steers the sampler. */
public final class Housekeeper implements Runnable {
  private static final long TICK_MILLIS = 50;
  private static final long CALM_TICK_MILLIS = 250;
  private static final float SECONDS_TO_CALM_DOWN = 30;
  private static final long NANOS_AFTER_NO_MEMORY = 1_000_000_000;
  private static final float SECONDS_BETWEEN_CHORES = 1;
  private static final float SECONDS_BETWEEN_AGEINGS = 30;

  private final Tracker tracker;
  private final LedgerLimiter room;
  private final SamplerControl sampling;
  private final CollectionWatch collections;
  private final Log log;

  /** Runs about once a second. */
  private final Runnable chores;

  private float lastCollection;
  private float lastChores;
  private float lastAgeing;

  public Housekeeper(
      Tracker tracker, LedgerLimiter room, SamplerControl sampling, Log log, Runnable chores) {
    this.tracker = tracker;
    this.room = room;
    this.sampling = sampling;
    collections = sampling.newCollectionWatch();
    this.log = log;
    this.chores = chores;
  }

  @Override
  public void run() {
    boolean preloaded = false;
    while (!Thread.currentThread().isInterrupted()) {
      try {
        if (!preloaded) {
          // Done on this thread, so that it does not delay the application's start.
          preloaded = true;
          RarePathPreloader.run();
        }
        tick(collections.await(isCalm() ? CALM_TICK_MILLIS : TICK_MILLIS));
      } catch (InterruptedException e) {
        return;
      } catch (OutOfMemoryError e) {
        // The application is short of memory too, and even a warning would need some.
        // Each further attempt would cost it a whole-heap collection.
        LockSupport.parkNanos(NANOS_AFTER_NO_MEMORY);
      } catch (RuntimeException | Error e) {
        log.debug("Housekeeping failed", e);
        tracker.warnings().add("internal-error", "Housekeeping failed: " + e);
      }
    }
  }

  /** Records arrive quickly only at the start, and when something must be tracked exactly. */
  private boolean isCalm() {
    return tracker.clock().now().seconds() > SECONDS_TO_CALM_DOWN
        && !tracker.gate().hearsEverything();
  }

  /**
   * Chores load classes. If a JDK class finds no memory as it is initialised, it stays unusable for
   * the application too.
   */
  private static boolean isHeapFull() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 20 * 19;
  }

  private void tick(boolean collected) {
    float now = tracker.clock().now().seconds();
    sampling.steer();
    if (collected) {
      lastCollection = now;
      tracker.ledger().sweepYoung();
    }
    room.make();
    if (now - lastChores >= SECONDS_BETWEEN_CHORES) {
      if (lastCollection > lastChores) {
        tracker.ledger().sweepSurvivors();
      }
      lastChores = now;
      if (!isHeapFull()) {
        chores.run();
      }
    }
    if (now - lastAgeing >= SECONDS_BETWEEN_AGEINGS) {
      lastAgeing = now;
      tracker.age();
      sampling.age();
    }
  }
}
