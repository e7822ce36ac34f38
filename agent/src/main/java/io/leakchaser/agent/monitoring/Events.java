package io.leakchaser.agent.monitoring;

import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.track.Tracker;
import java.time.Duration;
import java.util.Locale;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** Tells the flight recorder of each check, if someone else has started it. */
final class Events {
  private Events() {}

  static void commit(Report report, Duration took, Tracker tracker) {
    if (FlightRecorder.isInitialized()) {
      new CheckEvent(report, took, tracker).commit();
      for (Finding finding : report.findings()) {
        new FindingEvent(finding).commit();
      }
    }
  }

  @Name("io.leakchaser.Check")
  @Label("Leak Check")
  @Category("LeakChaser")
  @StackTrace(false)
  static final class CheckEvent extends Event {
    @Label("Status")
    String status;

    @Label("Findings")
    int findings;

    @Label("Time Taken")
    @Timespan
    long took;

    @Label("Transactions")
    long transactions;

    @Label("Tracked Objects")
    long trackedObjects;

    CheckEvent(Report report, Duration took, Tracker tracker) {
      status = report.status().name().toLowerCase(Locale.ROOT);
      findings = report.findings().size();
      this.took = took.toNanos();
      transactions = tracker.clock().transactions();
      trackedObjects = tracker.ledger().size();
    }
  }

  @Name("io.leakchaser.Finding")
  @Label("Leak Finding")
  @Category("LeakChaser")
  @StackTrace(false)
  static final class FindingEvent extends Event {
    @Label("Id")
    String id;

    @Label("Kind")
    String kind;

    @Label("Severity")
    String severity;

    @Label("Pool")
    String pool;

    @Label("Class")
    String className;

    @Label("Holder")
    @Nullable String holder;

    @Label("Transaction")
    @Nullable String transaction;

    @Label("Count")
    long count;

    @Label("Retained")
    @DataAmount
    long bytes;

    @Label("Created At")
    String stack;

    FindingEvent(Finding finding) {
      id = finding.id();
      kind = finding.kind();
      severity = finding.severity();
      pool = finding.pool();
      className = finding.className();
      holder = finding.holder();
      transaction = finding.transaction();
      count = finding.count();
      bytes = finding.bytes();
      stack = String.join("\n", finding.stack());
    }
  }
}
