package io.leakchaser.tracker.live;

import io.leakchaser.tracker.verdict.Moment;
import java.util.concurrent.atomic.LongAdder;

/** The three measures of how far a run has come. */
public final class Clock {
  private final long started = System.nanoTime();
  private final LongAdder transactions = new LongAdder();

  // Updated without synchronisation: a lost addition only stretches the clock a little.
  private double work;

  public Moment now() {
    return new Moment(transactions(), work(), seconds());
  }

  public long transactions() {
    return transactions.sum();
  }

  float work() {
    return (float) work;
  }

  float seconds() {
    return (System.nanoTime() - started) / 1e9f;
  }

  void transactionEnded() {
    transactions.increment();
  }

  void allocated(double objects) {
    work += objects;
  }
}
