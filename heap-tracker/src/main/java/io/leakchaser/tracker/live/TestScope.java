package io.leakchaser.tracker.live;

import io.leakchaser.tracker.verdict.Moment;

/** The part of a run that one leak test answers for. */
public final class TestScope {
  private final Tracker tracker;
  private final Object token;

  /**
   * The token is the one that began the test. Release 0.1.0 of the JUnit extension gives that of
   * the test's last transaction instead.
   */
  public TestScope(Tracker tracker, Object token) {
    this.tracker = tracker;
    this.token = token;
  }

  /**
   * Begins a test's judged calls on this thread. Returns its token, which is run to end them.
   *
   * @param check whether every object counts, and not just growth
   * @param alone whether no other test runs meanwhile, so that other threads work for this one
   */
  public static Runnable begin(Tracker tracker, boolean check, boolean alone) {
    if (check) {
      tracker.gate().hearEverything();
      tracker.renewStacks();
    }
    Moment earlierLoss = tracker.ledger().lastLossOfExactRecords();
    RunningTest test = tracker.regions().tests.begin(tracker.threads().get(), check, alone);
    test.earlierLoss = earlierLoss;
    return test;
  }

  public boolean includes(Tracked record) {
    return token instanceof RunningTest test
        ? test.answersFor(record.owner(), record.birth())
        : Regions.isInScope(record.owner(), token);
  }

  /** A check that comes while the calls go on only measures. */
  public boolean isRunning() {
    return token instanceof RunningTest test && !test.ended;
  }

  /** When the judged calls began. */
  public Moment start() {
    return token instanceof RunningTest test ? test.start : Moment.START;
  }

  /** Whether the memory limit has cost records that the test's verdict needs. */
  public boolean hasLostRecords() {
    Moment loss = tracker.ledger().lastLossOfExactRecords();
    return loss != null && !(token instanceof RunningTest test && loss.equals(test.earlierLoss));
  }

  /** Drops the records that the test has answered for, which would crowd out a later test's. */
  public void forgetJudged() {
    for (Tracked record : tracker.ledger().all()) {
      if (record.owner() != null && record.looksOverdue() && includes(record)) {
        record.clear();
      }
    }
    tracker.ledger().sweepSurvivors();
  }
}
