package io.leakchaser.tracker.live;

import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the cost of hearing allocations within a budget, by opening the gate for short windows at
 * random times. A program that allocates little, or has only just started, is heard all the time.
 */
public final class Pacer implements Runnable {
  private static final double HEARD_PER_SECOND = 200_000;

  /** Heard beyond that rate, once: a short run has no time to wait for its sample. */
  private static final double FIRST_CREDIT = 60_000_000;

  /** Long enough to span the gaps between a server's bursts of work. */
  private static final double SECONDS_TO_LEARN_RATE = 2;

  private static final double SECONDS_TO_SPEND_CREDIT = 2;
  private static final double LEAST_DUTY = 1.0 / 256;
  private static final long SHORTEST_WINDOW_NANOS = 3_000_000;

  /** Waking this thread costs as much as hearing some thousands of allocations. */
  private static final long SHORTEST_CYCLE_NANOS = 100_000_000;

  private static final double MEMORY = 0.95;

  private final Gate gate;
  private final Sites sites;
  private final Clock clock;
  private final SplittableRandom random = new SplittableRandom();

  private double credit = FIRST_CREDIT;
  private double duty = 1;
  private double allocationsPerSecond;
  private double recentTransactions;
  private double recentEstimate;

  Pacer(Gate gate, Sites sites, Clock clock) {
    this.gate = gate;
    this.sites = sites;
    this.clock = clock;
  }

  @Override
  public void run() {
    while (!Thread.currentThread().isInterrupted() && !gate.hearsEverything()) {
      cycle();
    }
  }

  private void cycle() {
    long opened = System.nanoTime();
    long heardBefore = sites.heard;
    long transactionsBefore = clock.transactions();
    gate.open(duty == 1 ? 1 : (float) (slowdown() / duty));
    long planned = Math.max(SHORTEST_WINDOW_NANOS, (long) (duty * SHORTEST_CYCLE_NANOS));
    LockSupport.parkNanos(planned);
    long open = System.nanoTime() - opened;
    long transactionsHeard = clock.transactions() - transactionsBefore;
    if (duty < 1) {
      gate.rest();
      // In proportion to how long the window really was, short of a pause that stretched it.
      double window = Math.min(open, 4 * planned);
      LockSupport.parkNanos((long) (window * (1 / duty - 1) * random.nextDouble(0.5, 1.5)));
      recentEstimate = MEMORY * recentEstimate + transactionsHeard / duty;
      recentTransactions =
          MEMORY * recentTransactions + (clock.transactions() - transactionsBefore);
    }
    settle(sites.heard - heardBefore, open / 1e9, (System.nanoTime() - opened) / 1e9);
  }

  /** The application is slower while it is heard, so a window sees less than its share of time. */
  private double slowdown() {
    boolean known = recentEstimate * duty > 50;
    return known ? Math.max(0.5, Math.min(4, recentTransactions / recentEstimate)) : 1;
  }

  private void settle(long heard, double openSeconds, double seconds) {
    credit = Math.max(0, credit - Math.max(0, heard - seconds * HEARD_PER_SECOND));
    // One window in a long rest says little, and must not outweigh the rest.
    double learning = Math.min(0.1, seconds / SECONDS_TO_LEARN_RATE);
    allocationsPerSecond += learning * (heard / openSeconds - allocationsPerSecond);
    double allowed = HEARD_PER_SECOND + credit / SECONDS_TO_SPEND_CREDIT;
    duty = Math.max(LEAST_DUTY, allowed / Math.max(1, allocationsPerSecond));
    // Close to full duty, the switching would cost more than it saves.
    if (duty > 0.5) {
      duty = 1;
    }
  }
}
