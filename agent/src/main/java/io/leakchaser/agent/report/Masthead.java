package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Dump;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Origin;
import io.leakchaser.tracker.report.Report;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The top of the page: the verdict in words, and what it is about. */
record Masthead(String verdict, List<Fact> facts) {
  record Fact(String name, String value) {}

  static Masthead of(Report report) {
    List<DeathWording> deaths = DeathWording.of(report);
    return new Masthead(deaths.isEmpty() ? verdict(report) : deaths.get(0).title(), facts(report));
  }

  /** "No leak found" stands alone only for a check that could look at everything. */
  private static String verdict(Report report) {
    boolean none = report.findings().isEmpty();
    String found = none ? noLeak(report) : found(report.findings()) + " found";
    return switch (report.status()) {
      case COMPLETE -> report.dumps().size() == 1 ? largest(report) : found;
      case PARTIAL ->
          none
              ? "Not everything could be checked"
              : found + ", and not everything could be checked";
      case FAILED -> none ? "The check failed" : found + ", and then the check failed";
      case INACTIVE -> "Nothing was checked: the agent was not running";
    };
  }

  private static String noLeak(Report report) {
    boolean known =
        report.notes().stream().anyMatch(note -> Finding.IN_BASELINE.equals(note.reason()));
    String none = known ? "No new leak found" : "No leak found";
    long watched = watched(report);
    return watched == 0
        ? none
        : none
            + " yet, but "
            + Words.count(watched, "growing holder")
            + (watched == 1 ? " is" : " are")
            + " being watched";
  }

  /** How many notes may yet become findings. */
  static long watched(Report report) {
    return report.notes().stream()
        .filter(note -> Finding.BEING_WATCHED.equals(note.reason()))
        .count();
  }

  /** One dump can neither find a leak nor rule one out. */
  private static String largest(Report report) {
    int count = report.findings().size();
    if (count == 0) {
      return "No accumulation found";
    }
    long bytes = report.findings().stream().mapToLong(Finding::bytes).sum();
    return Words.count(count, "holder")
        + (count == 1 ? " retains " : " retain ")
        + Words.percent(bytes, report.dumps().get(0).liveBytes())
        + " of the live heap";
  }

  private static String found(List<Finding> findings) {
    Map<String, Long> counts = new LinkedHashMap<>();
    findings.forEach(finding -> counts.merge(noun(finding.kind()), 1L, Long::sum));
    List<String> parts = new ArrayList<>();
    counts.forEach((noun, count) -> parts.add(Words.count(count, noun)));
    String last = parts.remove(parts.size() - 1);
    return parts.isEmpty() ? last : String.join(", ", parts) + " and " + last;
  }

  private static String noun(String kind) {
    return switch (kind) {
      case Finding.LEAK, Finding.ESCAPE, Finding.ACCUMULATION -> kind;
      case Finding.ASSERTION -> "failed assertion";
      case Finding.NATIVE_LEAK -> "native leak";
      case Finding.CORRUPTION -> "memory corruption";
      default -> "problem";
    };
  }

  private static List<Fact> facts(Report report) {
    List<Fact> facts = new ArrayList<>();
    Origin origin = report.origin();
    if (origin != null) {
      add(facts, "Program", origin.program());
      add(facts, "JVM", origin.jvm());
      add(facts, "Process", process(origin));
      add(facts, "Checked", report.dumps().isEmpty() ? Words.time(origin.time()) : null);
    }
    for (int i = 0; i < report.dumps().size(); i++) {
      Dump dump = report.dumps().get(i);
      String name = report.dumps().size() == 1 ? "Dump" : i == 0 ? "Earlier" : "Later";
      add(
          facts,
          name,
          dump.file() + ", " + Words.time(dump.time()) + ": " + DumpWording.size(dump));
    }
    add(facts, "Order", order(report));
    return facts;
  }

  private static @Nullable String process(Origin origin) {
    if (origin.pid() == null) {
      return null;
    }
    return origin.pid()
        + (origin.host() == null ? "" : " on " + origin.host())
        + (origin.started() == null
            ? ""
            : ", started " + Words.time(origin.started().replaceFirst("\\.\\d+", "")));
  }

  private static @Nullable String order(Report report) {
    if (report.findings().isEmpty()) {
      return null;
    }
    if (report.findings().stream().allMatch(finding -> finding.corruption() != null)) {
      return "the finding with the most damaged memory comes first";
    }
    return report.dumps().size() > 1
        ? "the finding that grew most comes first"
        : "the finding that retains the most memory comes first";
  }

  private static void add(List<Fact> facts, String name, @Nullable String value) {
    if (value != null) {
      facts.add(new Fact(name, value));
    }
  }
}
