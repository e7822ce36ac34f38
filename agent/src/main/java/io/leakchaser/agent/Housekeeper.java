package io.leakchaser.agent;

import io.leakchaser.agent.jvm.Log;
import io.leakchaser.tracker.live.Tracker;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;

/** The agent's background work: sweeping the ledger after collections, and starting checks. */
final class Housekeeper implements Runnable {
  private static final long TICK_MILLIS = 50;
  private static final long CALM_TICK_MILLIS = 250;
  private static final float SECONDS_TO_CALM_DOWN = 30;
  private static final long NANOS_AFTER_NO_MEMORY = 1_000_000_000;
  private static final float SECONDS_BETWEEN_CHORES = 1;
  private static final float SECONDS_BETWEEN_AGEINGS = 30;

  private final Tracker tracker;
  private final Relief relief;
  private final Sampling sampling;
  private final IntSupplier loadedClasses;
  private final CollectionWatch collections;
  private final Log log;
  private final Chores chores;

  /** What is done about once a second. */
  interface Chores {
    void run();
  }

  private float lastCollection;
  private float lastChores;
  private float lastAgeing;

  Housekeeper(
      Tracker tracker,
      Relief relief,
      Sampling sampling,
      IntSupplier loadedClasses,
      Log log,
      Chores chores) {
    this.tracker = tracker;
    this.relief = relief;
    this.sampling = sampling;
    this.loadedClasses = loadedClasses;
    collections = sampling.newCollectionWatch();
    this.log = log;
    this.chores = chores;
  }

  @Override
  public void run() {
    boolean rehearsed = false;
    while (!Thread.currentThread().isInterrupted()) {
      try {
        if (!rehearsed) {
          // Here, so that it does not delay the application's start.
          rehearsed = true;
          Rehearsal.run();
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

  /** Records flood in only at the start, and when none may be left to sampling. */
  private boolean isCalm() {
    return tracker.clock().now().seconds() > SECONDS_TO_CALM_DOWN
        && !tracker.gate().hearsEverything();
  }

  /**
   * Chores load classes. One of the JDK's that finds no memory as it is initialised is lost to the
   * application too, for good.
   */
  private static boolean isHeapFull() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 20 * 19;
  }

  private void tick(boolean collected) {
    float now = tracker.clock().now().seconds();
    sampling.steer(loadedClasses.getAsInt());
    if (collected) {
      lastCollection = now;
      tracker.ledger().sweepYoung();
    }
    relief.makeRoom();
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
