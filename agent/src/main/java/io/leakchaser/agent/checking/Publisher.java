package io.leakchaser.agent.checking;

import io.leakchaser.agent.jvm.Log;
import io.leakchaser.agent.options.OptionException;
import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.report.ReportReader;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Review;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.run.Warnings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reviews reports, and sends them and the warnings to the log and to the report folder. */
public final class Publisher {
  private final Warnings warnings;
  private final Log log;
  private final Review review;
  private final AtomicReference<@Nullable Set<Warning>> neverMatched = new AtomicReference<>();
  private final long started = System.nanoTime();
  private final @Nullable ReportFiles files;

  /** Each finding as it was last printed. */
  private final Map<String, Finding> printed = new HashMap<>();

  private Map<String, Finding> standing = Map.of();
  private final Set<String> announced = new HashSet<>();

  Publisher(Warnings warnings, Options options, Log log) {
    this.warnings = warnings;
    this.log = log;
    review = new Review(options.ignores(), baseline(options));
    files = options.report() == null ? null : new ReportFiles(options.report(), log);
  }

  /**
   * Keeps the report that another JVM has left, before anything of the agent starts.
   *
   * @throws OptionException if the baseline cannot be read
   */
  public static void prepare(Options options, Log log) {
    ReportFiles files = new Publisher(new Warnings(), options, log).files;
    try {
      if (files != null) {
        files.keepWhatIsThere();
      }
    } catch (IOException e) {
      log.error("the report in " + files + " could not be kept, and is left as it is: " + e);
    }
  }

  private static @Nullable Report baseline(Options options) {
    Path file = options.baseline();
    try {
      return file == null ? null : ReportReader.read(file, EarlierReports.MOST_BYTES_READ);
    } catch (ReportReader.Unreadable e) {
      throw new OptionException("bad value for option baseline: " + e.getMessage());
    }
  }

  /** Leaves a report of a start that failed, so that no earlier run's is taken for this one's. */
  public static void standAside(Options options, Log log, Throwable cause) {
    Warning warning =
        new Warning("not-started", "The agent could not start, and checked nothing: " + cause);
    List<Warning> warnings = List.of(warning);
    new Publisher(new Warnings(), options, log)
        .write(
            new Report(
                Report.SCHEMA, Report.Status.FAILED, List.of(), List.of(), List.of(), warnings));
  }

  /** Every report must pass through this, or through publish, before it leaves the agent. */
  public Report review(Report report) {
    return review(report, false);
  }

  /** Early in the run a holder may not have grown yet, and one that was met once has matched. */
  private Report review(Report raw, boolean warnsOfUnmatched) {
    Report report = review.apply(raw);
    List<Warning> unmatched =
        report.warnings().stream().filter(one -> one.code().equals("unmatched-ignore")).toList();
    Set<Warning> never =
        neverMatched.updateAndGet(
            earlier ->
                unmatched.stream()
                    .filter(one -> earlier == null || earlier.contains(one))
                    .collect(Collectors.toSet()));
    return report.withWarnings(
        report.warnings().stream()
            .filter(one -> !unmatched.contains(one) || (warnsOfUnmatched && never.contains(one)))
            .toList());
  }

  /**
   * Whether the option exitCode applies to a report of the check at exit. A signal gives a code of
   * its own, and too little time to be sure of a complete check.
   */
  boolean failsTheRun(Report report, boolean signalled) {
    return (!signalled && report.status() != Report.Status.COMPLETE)
        || !review(report).findings().isEmpty();
  }

  /**
   * Returns the report as it was published. The files come first and have a lock of their own,
   * since printing may block.
   */
  Report publish(Report raw, Trigger trigger) {
    Report report =
        review(
            raw,
            trigger != Trigger.AUTOMATIC
                || System.nanoTime() - started > TimeUnit.MINUTES.toNanos(10));
    write(report);
    print(report, trigger);
    return report;
  }

  /** For a check that was cut short, which says more than no report and less than any other. */
  void writeIfFirst(Report report) {
    if (files != null && !files.hasWritten()) {
      write(review(report));
    }
  }

  /** For a finding that cannot wait for the next check. */
  public void announceAtOnce(Finding finding) {
    Report alone =
        new Report(
            Report.SCHEMA,
            Report.Status.PARTIAL,
            List.of(),
            List.of(finding),
            List.of(),
            List.of());
    review(alone).findings().forEach(log::finding);
  }

  private synchronized void print(Report report, Trigger trigger) {
    announceWarnings();
    List<Finding> news =
        report.findings().stream().filter(f -> trigger != Trigger.AUTOMATIC || isNews(f)).toList();
    news.forEach(finding -> printed.put(finding.id(), finding));
    news.forEach(log::finding);
    announceWithdrawals(report);
    if (trigger != Trigger.AUTOMATIC) {
      report.gone().forEach(log::gone);
    }
    report.warnings().forEach(this::announce);
    if (!news.isEmpty() || trigger.endsTheRun()) {
      log.summary(report);
    }
  }

  /** A long run must not repeat itself, but must hear of what changes what a reader would do. */
  private boolean isNews(Finding now) {
    Finding before = printed.get(now.id());
    return before == null
        || size(now) >= 2 * Math.max(1, size(before))
        || (isUrgent(now) && !isUrgent(before))
        || (hasKnownCause(now) && !hasKnownCause(before));
  }

  /** Descriptors have no bytes. */
  private static long size(Finding finding) {
    return finding.bytes() > 0 ? finding.bytes() : finding.count();
  }

  private static boolean isUrgent(Finding finding) {
    return finding.severity().equals(Finding.URGENT);
  }

  private static boolean hasKnownCause(Finding finding) {
    return finding.cause() != null && finding.cause().why() != null;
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
      log.withdrawal(
          withdrawn,
          report.notes().stream()
              .anyMatch(
                  note ->
                      note.id().equals(withdrawn.id())
                          && Finding.IN_BASELINE.equals(note.reason())));
    }
  }

  synchronized void announceWarnings() {
    for (Warning warning; (warning = warnings.nextToAnnounce()) != null; ) {
      announce(warning);
    }
  }

  private void announce(Warning warning) {
    if (announced.size() < 1_000 && announced.add(warning.code() + " " + warning.message())) {
      log.warning(warning);
    }
  }

  private void write(Report report) {
    if (files == null) {
      return;
    }
    List<EarlierReports.Copy> copies = new ArrayList<>();
    try {
      files.write(report, copies);
    } catch (IOException e) {
      warnings.add("report-not-written", "The report could not be written in " + files + ": " + e);
    }
    copies.forEach(files::announce);
  }
}
