package io.leakchaser.agent.checking;

import io.leakchaser.agent.report.TextReport;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.live.Warnings;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Warning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends reports and warnings to standard error and to the report folder. */
public final class Publisher {
  private final Warnings warnings;
  private final @Nullable ReportFiles files;

  /** The size of each finding when it was last printed. */
  private final Map<String, Long> printed = new HashMap<>();

  private Map<String, Finding> standing = Map.of();
  private final Set<String> announced = new HashSet<>();

  Publisher(Warnings warnings, @Nullable Path folder) {
    this.warnings = warnings;
    files = folder == null ? null : new ReportFiles(folder);
  }

  /** Leaves a report of a start that failed, so that no earlier run's is taken for this one's. */
  public static void standAside(@Nullable Path folder, Throwable cause) {
    Warning warning =
        new Warning("not-started", "The agent could not start, and checked nothing: " + cause);
    List<Warning> warnings = List.of(warning);
    new Publisher(new Warnings(), folder)
        .write(
            new Report(
                Report.SCHEMA, Report.Status.FAILED, List.of(), List.of(), List.of(), warnings));
  }

  /** The files come first and have a lock of their own, since printing may block. */
  void publish(Report report, Trigger trigger) {
    write(report);
    print(report, trigger);
  }

  /** For a check that was cut short, which says more than no report and less than any other. */
  void writeIfFirst(Report report) {
    if (files != null && !files.hasWritten()) {
      write(report);
    }
  }

  private synchronized void print(Report report, Trigger trigger) {
    announceWarnings();
    // A long run must not repeat itself, so it hears of a finding again only once that has doubled.
    List<Finding> news =
        report.findings().stream()
            .filter(
                f ->
                    trigger != Trigger.AUTOMATIC
                        || f.bytes() >= 2 * printed.getOrDefault(f.id(), 0L))
            .toList();
    news.forEach(finding -> printed.put(finding.id(), Math.max(1, finding.bytes())));
    news.forEach(
        finding -> System.err.println(TextReport.render(finding) + System.lineSeparator()));
    announceWithdrawals(report);
    report.warnings().forEach(this::announce);
    if (!news.isEmpty() || trigger.endsTheRun()) {
      System.err.println(TextReport.summary(report));
    }
  }

  private void announceWithdrawals(Report report) {
    Map<String, Finding> gone = new HashMap<>(standing);
    standing = new HashMap<>();
    for (Finding finding : report.findings()) {
      if (finding.kind().equals(Finding.LEAK) || finding.kind().equals(Finding.NATIVE_LEAK)) {
        standing.put(finding.id(), finding);
      }
      gone.values()
          .removeIf(
              earlier ->
                  earlier.id().equals(finding.id())
                      || (earlier.holder() != null
                          && (earlier.holder().equals(finding.holder())
                              || finding.otherHolders().contains(earlier.holder()))));
    }
    for (Finding withdrawn : gone.values()) {
      printed.remove(withdrawn.id());
      System.err.println(TextReport.withdrawal(withdrawn));
    }
  }

  synchronized void announceWarnings() {
    for (Warning warning; (warning = warnings.nextToAnnounce()) != null; ) {
      announce(warning);
    }
  }

  private void announce(Warning warning) {
    String text = TextReport.render(warning);
    if (announced.size() < 1_000 && announced.add(text)) {
      System.err.println(text);
    }
  }

  private void write(Report report) {
    try {
      if (files != null) {
        files.write(report);
      }
    } catch (IOException e) {
      warnings.add("report-not-written", "The report could not be written in " + files + ": " + e);
    }
  }
}
