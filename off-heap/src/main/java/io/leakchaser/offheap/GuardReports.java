package io.leakchaser.offheap;

import io.leakchaser.offheap.memory.Faults;
import io.leakchaser.offheap.memory.Guards;
import io.leakchaser.offheap.memory.Memory;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.track.Tracker;
import java.util.List;
import java.util.Map;

/** Passes what the guards find to standard error, to checks and to LeakChaser.checkGuards(). */
final class GuardReports {
  /** What a guarded block costs on the heap, with a stack that has been read. */
  private static final int BOOK_BYTES = 256;

  final Guards guards;
  private final Faults faults;
  private final Tracker tracker;
  private final OffHeapSupport.Host host;

  GuardReports(
      OffHeapSupport.Host host,
      OffHeapOptions given,
      Memory memory,
      Tracker tracker,
      Runnable onNewFault) {
    this.host = host;
    this.tracker = tracker;
    faults = new Faults(tracker.threads(), host.ignores(), onNewFault);
    int mostBlocks = (int) Math.min(1 << 24, host.memoryLimit() / BOOK_BYTES);
    guards =
        new Guards(
            memory,
            new Guards.Settings(
                given.zone(), given.every(), given.quarantine(), given.allStacks(), mostBlocks),
            faults,
            tracker.warnings());
  }

  /** Prints new faults at once, since a corrupted process may crash before the next check. */
  void announce() {
    for (Finding finding : faults.takeUnannounced()) {
      if (finding.reason() == null) {
        host.announce(finding);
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
      return host.toTree(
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
