package io.leakchaser.tracker.live;

import io.leakchaser.tracker.verdict.Moment;

/** The part of a run that one leak test answers for. */
public final class TestScope {
  private final Tracker tracker;
  private final Object token;

  /** The token is that of the test's last transaction. */
  public TestScope(Tracker tracker, Object token) {
    this.tracker = tracker;
    this.token = token;
  }

  public boolean includes(Tracked record) {
    return Regions.isInScope(record.owner(), token);
  }

  /** When the judged calls began. */
  public Moment start() {
    return Moment.START;
  }

  /** Whether the memory limit has cost records that the test's verdict needs. */
  public boolean hasLostRecords() {
    return tracker.ledger().hasLostExactRecords();
  }
}
