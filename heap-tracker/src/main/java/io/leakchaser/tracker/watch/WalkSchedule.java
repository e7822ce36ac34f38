package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.live.Ledger;
import io.leakchaser.tracker.verdict.Moment;
import java.util.function.IntSupplier;

/** Decides when the heap is walked unasked. A heap that is filling never waits for a budget. */
public final class WalkSchedule {
  private static final double DEFAULT_INTERVAL = 30;

  // Shares of a core, at the default interval. Who asks for a shorter one accepts more.
  private static final double SHARE_FOR_ROUTINE = 0.002;
  private static final double SHARE_FOR_SUSPICION = 0.006;
  private static final double SHARE_WHEN_NEARLY_FULL = 0.05;

  /** Saved up, so that a few walks in a row can follow a change. */
  private static final double MOST_CREDIT_SECONDS = 4;

  private static final double LONGEST_ROUTINE_SECONDS = 600;

  // Parts of the heap's maximum that are alarming: in new use, and kept by nominated sites.
  private static final double ALARMING_RISE = 0.2;
  private static final double ALARMING_NOMINATION = 0.02;

  /** A program that loads a class for so little allocation is starting up. Its heap says little. */
  private static final int BYTES_FOR_EACH_CLASS_WHILE_STARTING = 256 << 10;

  private static final double LONGEST_START_SECONDS = 120;

  private static final int QUICK_WALKS_IN_VAIN = 2;

  private final Ledger ledger;
  private final HeapLevel heap;
  private final Watches watches;
  private final IntSupplier loadedClasses;
  private final double interval;
  private final double generosity;
  private final Nominations nominations = new Nominations();
  private Moment lastWalk = Moment.START;
  private double firstWalk = Double.POSITIVE_INFINITY;
  private double lastCost;
  private int walksInVain;
  private double credit = MOST_CREDIT_SECONDS;
  private long levelAtLastWalk;
  private long highestAtAWalk;
  private double nominated;
  private boolean collectedSinceLastLook;
  private long sweeps;
  private float busySecondsSinceSweep;
  private float lastLook;
  private int classesAtLastLook;
  private float workAtLastLook;
  private boolean starting = true;
  private boolean retrying;

  public WalkSchedule(
      Ledger ledger, HeapLevel heap, Watches watches, IntSupplier loadedClasses, double interval) {
    this.ledger = ledger;
    this.heap = heap;
    this.watches = watches;
    this.loadedClasses = loadedClasses;
    this.interval = interval;
    generosity = Math.max(1, DEFAULT_INTERVAL / Math.max(1, interval));
  }

  public boolean isDue(Moment now, boolean collected) {
    collectedSinceLastLook |= collected;
    if (now.seconds() - lastLook >= (heap.isFilling() ? 0 : Math.min(2, interval / 3))) {
      look(now);
    }
    // What the known holders were measured to gain needs no walk to explain it.
    double explained = watches.heapGainedSince(lastWalk.seconds());
    boolean understood = explained > 0 && 2 * explained >= heap.bytes() - levelAtLastWalk;
    if (heap.bytes() - highestAtAWalk - explained >= ALARMING_RISE * heap.max()
        || (!understood && nominated - explained >= ALARMING_NOMINATION * heap.max())) {
      return !starting || heap.isFilling();
    }
    double waited = now.seconds() - lastWalk.seconds();
    if (retrying || (heap.isNearlyFull() && watches.reportedKeys().isEmpty())) {
      return waited >= Math.max(1, lastCost / SHARE_WHEN_NEARLY_FULL)
          && now.work() > lastWalk.work();
    }
    if (starting || now.work() == lastWalk.work()) {
      return false;
    }
    if (lastWalk.seconds() == 0) {
      return waited >= interval / 3;
    }
    if (((nominated > 0 && !understood) || watches.needWalks())
        && waited >= interval / 6
        && creditAfter(waited) > 0) {
      return true;
    }
    return isRoutineDue(now.seconds(), waited);
  }

  private boolean isRoutineDue(float now, double waited) {
    // The first walk follows start-up so closely that a service may have kept nothing yet.
    double second = firstWalk + interval;
    if (lastWalk.seconds() < second && now >= second && waited >= interval / 3) {
      return creditAfter(waited) > 0;
    }
    if (waited < Math.max(interval, Math.min(LONGEST_ROUTINE_SECONDS, now / 4) / generosity)) {
      return false;
    }
    // No site is nominated in a program that allocates too little to have collections, nor between
    // the major collections of generational ZGC. Then every holder is as good as suspect.
    boolean blind = busySecondsSinceSweep >= interval;
    return waited >= lastCost / (SHARE_FOR_ROUTINE * generosity)
        || (blind && creditAfter(waited) >= lastCost);
  }

  private void look(Moment now) {
    float seconds = now.seconds();
    int classes = loadedClasses.getAsInt();
    if (seconds - lastLook >= 1 || interval < 3) {
      starting &=
          seconds < Math.min(LONGEST_START_SECONDS, 4 * interval)
              && (double) (classes - classesAtLastLook) * BYTES_FOR_EACH_CLASS_WHILE_STARTING
                  > now.work() - workAtLastLook;
      // An idle program has no collections either, but makes nothing that could go unseen.
      busySecondsSinceSweep += now.work() > workAtLastLook ? seconds - lastLook : 0;
      workAtLastLook = now.work();
      classesAtLastLook = classes;
      lastLook = seconds;
    }
    if (ledger.sweeps() != sweeps) {
      sweeps = ledger.sweeps();
      busySecondsSinceSweep = 0;
    }
    if (collectedSinceLastLook) {
      collectedSinceLastLook = false;
      nominated = nominations.bytesNominated(ledger.survivors());
    }
  }

  private double creditAfter(double waited) {
    return Math.min(MOST_CREDIT_SECONDS, credit + waited * SHARE_FOR_SUSPICION * generosity);
  }

  /**
   * A collector that falls behind clears soft references again and again, and with them a walk's
   * tables. The next walk then comes soon, and is short enough to end between two such times.
   */
  public void setRetrying(boolean retrying) {
    this.retrying = retrying;
  }

  public boolean isRetrying() {
    return retrying;
  }

  /** For the walk that is due. */
  public Effort effort() {
    if (retrying) {
      return Effort.GLANCE;
    }
    if (wantsThoroughWalk()) {
      return Effort.THOROUGH;
    }
    return heap.isFilling()
            || (nominated >= ALARMING_NOMINATION * heap.max() && watches.all().isEmpty())
        ? Effort.GLANCE
        : Effort.QUICK;
  }

  /** A quick walk can miss what lies deep in one element of a large structure. */
  private boolean wantsThoroughWalk() {
    return walksInVain >= QUICK_WALKS_IN_VAIN && !watches.anyIsRising();
  }

  /** To be called after every walk, also one that failed. */
  public void walked(Moment began, double seconds) {
    credit =
        Math.max(-MOST_CREDIT_SECONDS, creditAfter(began.seconds() - lastWalk.seconds()) - seconds);
    walksInVain =
        wantsThoroughWalk() || watches.anyIsRising()
            ? 0
            : walksInVain + (nominated > 0 || heap.isFilling() ? 1 : 0);
    firstWalk = Math.min(firstWalk, began.seconds());
    lastWalk = began;
    lastCost = seconds;
    levelAtLastWalk = heap.bytes();
    highestAtAWalk = Math.max(highestAtAWalk, levelAtLastWalk);
    nominated = 0;
    nominations.walked(ledger.survivors(), began.seconds());
  }
}
