package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.RunningTest;

/** The part of a run that one leak test answers for. */
public final class TestScope {
  private final Tracker tracker;
  private final RunningTest test;

  /** The token is the one that began the test. */
  public TestScope(Tracker tracker, Object token) {
    if (!(token instanceof RunningTest running)) {
      throw new IllegalArgumentException(
          "leakchaser-junit is older than the agent. Use the same version of both.");
    }
    this.tracker = tracker;
    test = running;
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
    }
    tracker.startAfreshForTest(check);
    long losses = tracker.ledger().lossesOfExactRecords();
    return tracker.regions().beginTest(tracker.threads().get(), check, alone, losses);
  }

  public boolean includes(Tracked record) {
    return test.answersFor(record.owner(), record.nanos());
  }

  public String testClass() {
    return test.testClass();
  }

  /** A check that comes while the calls go on only counts. */
  public boolean isRunning() {
    return !test.hasEnded();
  }

  /** Whether it is judged by growth, and not object by object. */
  public boolean isRepeated() {
    return !test.isCheck();
  }

  /** Whether whatever grows meanwhile is this test's doing, unless a sample shows otherwise. */
  public boolean isAlone() {
    return test.isAlone();
  }

  /** Whether the memory limit has cost records that the test's verdict needs. */
  public boolean hasLostRecords() {
    return tracker.ledger().lossesOfExactRecords() > test.earlierLosses();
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
