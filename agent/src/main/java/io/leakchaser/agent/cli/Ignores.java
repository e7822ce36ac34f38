package io.leakchaser.agent.cli;

import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes notes of the findings in a report on dumps that the user has excused. */
final class Ignores {
  private Ignores() {}

  static Report apply(List<String> given, Report report) {
    List<Finding> findings = new ArrayList<>(report.findings());
    List<Finding> notes = new ArrayList<>();
    List<Warning> warnings = new ArrayList<>(report.warnings());
    for (String ignore : given.stream().map(String::strip).filter(s -> !s.isEmpty()).toList()) {
      List<Finding> excused = findings.stream().filter(one -> matches(ignore, one)).toList();
      findings.removeAll(excused);
      excused.forEach(finding -> notes.add(asNote(finding, "excused by ignore=" + ignore)));
      if (Stream.concat(report.findings().stream(), report.notes().stream())
          .noneMatch(one -> matches(ignore, one))) {
        warnings.add(new Warning("unmatched-ignore", "ignore=" + ignore + " matched nothing."));
      }
    }
    notes.addAll(report.notes());
    return new Report(
        report.schema(),
        report.status(),
        report.transactions(),
        findings,
        notes,
        warnings,
        report.origin(),
        report.dumps());
  }

  private static boolean matches(String ignore, Finding finding) {
    return ignore.equalsIgnoreCase(finding.id())
        || Stream.concat(Stream.of(finding.holder()), finding.otherHolders().stream())
            .filter(Objects::nonNull)
            .anyMatch(holder -> dotted(holder).equals(dotted(ignore)));
  }

  /** People also write Outer.Inner.field and Class#field. */
  private static String dotted(String name) {
    return name.replace("::", ".").replace('#', '.').replace('$', '.');
  }

  private static Finding asNote(Finding finding, String reason) {
    return new Finding(
        finding.id(),
        finding.kind(),
        finding.className(),
        finding.count(),
        finding.bytes(),
        finding.estimated(),
        finding.usage(),
        finding.staleness(),
        finding.transaction(),
        finding.holder(),
        finding.otherHolders(),
        finding.stack(),
        finding.path(),
        finding.rate(),
        finding.growth(),
        finding.message(),
        finding.explanation(),
        reason);
  }
}
