package io.leakchaser.agent.offheap;

import io.leakchaser.agent.options.NativeOptions;
import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.report.ReportJson;
import io.leakchaser.agent.report.TextReport;
import io.leakchaser.tracker.live.ThreadState;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.offheap.Faults;
import io.leakchaser.tracker.offheap.Guards;
import io.leakchaser.tracker.offheap.Memory;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import java.util.List;
import java.util.Map;

/** Brings what the guards find to standard error, to checks and to the manual call. */
final class GuardReports {
  /** What a guarded block costs on the heap, with a stack that has been read. */
  private static final int BOOK_BYTES = 256;

  final Guards guards;
  private final Faults faults;
  private final Tracker tracker;

  GuardReports(
      Options options, NativeOptions given, Memory memory, Tracker tracker, Runnable onNewFault) {
    this.tracker = tracker;
    faults = new Faults(tracker.threads(), options.ignores(), onNewFault);
    int mostBlocks = (int) Math.min(1 << 24, options.memory() / BOOK_BYTES);
    guards =
        new Guards(
            memory,
            new Guards.Settings(
                given.zone(), given.every(), given.quarantine(), given.allStacks(), mostBlocks),
            faults,
            tracker.warnings());
  }

  /** A damaged process may not live to see the next check. */
  void announce() {
    for (Finding finding : faults.takeUnannounced()) {
      if (finding.reason() == null) {
        System.err.println(TextReport.render(finding) + System.lineSeparator());
      }
    }
  }

  List<Finding> forCheck(boolean whole) {
    guards.verifyForCheck();
    return whole ? faults.all() : faults.claimRecent();
  }

  Map<String, Object> onRequest() {
    ThreadState thread = tracker.threads().get();
    boolean entered = thread.enter();
    try {
      guards.verifyOnRequest();
      announce();
      List<Finding> all = faults.all();
      return ReportJson.tree(
          new Report(
              Report.SCHEMA,
              guards.hasMissedBlocks() ? Report.Status.PARTIAL : Report.Status.COMPLETE,
              List.of(),
              all.stream().filter(finding -> finding.reason() == null).toList(),
              all.stream().filter(finding -> finding.reason() != null).toList(),
              tracker.warnings().all()));
    } finally {
      if (entered) {
        thread.exit();
      }
    }
  }
}
