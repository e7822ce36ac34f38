package io.leakchaser.tracker.check;

import io.leakchaser.tracker.suspect.Suspects;
import io.leakchaser.tracker.track.Tracked;
import io.leakchaser.tracker.track.Tracker;
import java.util.List;
import java.util.Set;

/** Takes an exact look, unasked, when the suspects of assertions and CHECK transactions pile up. */
final class AutomaticLooks {
  private final Checker checker;
  private final Tracker tracker;
  private final PauseBudget pauses;
  private long knownViolations;
  private double lastLook;

  AutomaticLooks(Checker checker) {
    this.checker = checker;
    tracker = checker.tracker;
    pauses = new PauseBudget(checker.options.interval());
  }

  /** Returns whether there is something to report: not if a collection shows them to be garbage. */
  boolean look() {
    double started = tracker.clock().seconds();
    if (started - lastLook < Math.max(1, checker.options.intervalSeconds())
        || !pauses.allows(started)) {
      return false;
    }
    lastLook = started;
    // The records that have outlived a collection tell without a pause.
    if (overdue(tracker.ledger().survivors()) <= 2 * knownViolations) {
      return false;
    }
    Set<String> found = Set.of();
    try {
      Suspects suspects = new Suspects(tracker, null, false);
      boolean collected = checker.exactLooks().collect(suspects);
      if (overdue(suspects.records()) <= 2 * knownViolations) {
        return false;
      }
      knownViolations = overdue(suspects.records());
      checker.survey.sawViolations(
          checker.exactLooks().snapshot(suspects, collected, null), suspects.records());
      found = checker.reporter.idsOfViolations(checker.survey);
      return true;
    } finally {
      pauses.spent(started, tracker.clock().seconds(), found);
    }
  }

  private static long overdue(List<Tracked> records) {
    long count = 0;
    for (Tracked record : records) {
      count += record.isExact() && !record.isCleared() && record.looksOverdue() ? 1 : 0;
    }
    return count;
  }
}
