package io.leakchaser.agent.checking;

import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.report.HtmlReport;
import io.leakchaser.agent.report.LogEvent;
import io.leakchaser.agent.report.ReportJson;
import io.leakchaser.agent.report.TextReport;
import io.leakchaser.tracker.paths.Step;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.FindingIds;
import io.leakchaser.tracker.report.Origin;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.watch.HeapLevel;
import java.util.ArrayList;
import java.util.List;

/**
 * Renders a made-up report in every form. In a full heap a class of the JDK may find no memory as
 * it is initialised, and then stays broken for the application too, so no such code may be new
 * then.
 */
final class Rehearsal {
  private Rehearsal() {}

  /** It stops early if the heap is filling, and then returns false. */
  static boolean run(Options options, Publisher publisher) {
    Finding finding =
        Finding.builder(FindingIds.of(List.of("")), Finding.LEAK, "a.B")
            .count(2_000)
            .bytes(3_000_000)
            .holder("a.B.c")
            .transaction("a.B#d")
            .stack(List.of("java.util.List.add(List.java:1)", "a.B.d(B.java:1)"))
            .path(
                List.of(
                    new Step("static", "a.B.c", "java.util.List", true, true),
                    new Step("element", "", "a.B", false, false)))
            .rate(new Finding.Rate(1.0, 1.0, 1.0, 1.0))
            .growth(List.of(new Finding.Point(0, 1), new Finding.Point(1, 2)))
            .secondsUntilFull(1.0)
            .ownCode(List.of("a"))
            .build();
    List<Finding> notes = List.of(finding.toBuilder().reason(Finding.BEING_WATCHED).build());
    List<Warning> warnings = List.of(new Warning("", ""));
    Report report =
        publisher
            .review(
                new Report(
                    Report.SCHEMA,
                    Report.Status.COMPLETE,
                    List.of(),
                    List.of(finding),
                    notes,
                    warnings))
            .from(Origin.ofThisJvm());
    List<Runnable> steps = new ArrayList<>();
    steps.add(() -> TextReport.render(report));
    steps.add(() -> TextReport.withdrawal(finding, false));
    if (options.jsonLog()) {
      steps.add(() -> LogEvent.finding(finding));
    }
    if (options.report() != null) {
      steps.add(() -> ReportJson.write(report));
      steps.add(() -> HtmlReport.render(report));
    }
    for (Runnable step : steps) {
      if (!HeapLevel.hasRoom()) {
        return false;
      }
      step.run();
    }
    return true;
  }
}
