package io.leakchaser.tracker.report;

import io.leakchaser.tracker.run.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a note of each finding that is named by its id, or by every one of its holders. */
final class Ignores {
  private final List<String> values;

  Ignores(List<String> given) {
    values =
        given.stream().map(String::strip).filter(value -> !value.isEmpty()).distinct().toList();
  }

  Report apply(Report report) {
    List<Warning> warnings = new ArrayList<>(report.warnings());
    for (String value : values) {
      if (report.verdicts().stream().noneMatch(one -> names(value, one))) {
        warnings.add(new Warning("unmatched-ignore", "ignore=" + value + " matched nothing."));
      }
    }
    return report
        .withVerdicts(report.verdicts().stream().map(this::judge).toList())
        .withWarnings(List.copyOf(warnings));
  }

  private Finding judge(Finding finding) {
    List<String> naming = values.stream().filter(value -> names(value, finding)).toList();
    if (naming.isEmpty() || finding.reason() != null) {
      return finding;
    }
    List<String> unnamed =
        finding.holders().stream()
            .filter(holder -> naming.stream().noneMatch(value -> isHolder(value, holder)))
            .toList();
    if (unnamed.isEmpty() || naming.stream().anyMatch(finding.id()::equalsIgnoreCase)) {
      return finding.toBuilder().reason(Finding.IGNORED + String.join(";", naming)).build();
    }
    String why =
        "ignore="
            + String.join(";", naming)
            + " does not cover "
            + String.join(", ", unnamed)
            + ".";
    return finding.toBuilder()
        .explanation(
            Stream.concat(Stream.ofNullable(finding.explanation()), Stream.of(why))
                .collect(Collectors.joining(" ")))
        .build();
  }

  private static boolean names(String value, Finding finding) {
    return value.equalsIgnoreCase(finding.id())
        || finding.holders().stream().anyMatch(holder -> isHolder(value, holder));
  }

  private static boolean isHolder(String value, String holder) {
    return dotted(value).equals(dotted(holder));
  }

  /** People also write Outer.Inner.field and Class#field. */
  private static String dotted(String name) {
    return name.replace("::", ".").replace('#', '.').replace('$', '.');
  }
}
