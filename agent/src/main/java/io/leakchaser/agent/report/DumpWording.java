package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Dump;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The phrases for reports on dumps that users bring. */
final class DumpWording {
  static final String NO_PATH = "unknown, as the dump was cut short";

  private DumpWording() {}

  static boolean isAccumulation(Finding finding) {
    return finding.kind().equals(Finding.ACCUMULATION);
  }

  static String verb(Finding finding) {
    if ("java.lang.Thread".equals(finding.holder())) {
      return "accumulates as running threads";
    }
    return finding.count() == 1 ? "is kept" : "accumulates";
  }

  static String fix(Finding finding) {
    return finding.holder() == null
        ? "Take the dump again, with room on the disk and time for it to finish."
        : "One dump shows size, not growth. If "
            + finding.holder()
            + " should not be this large, remove what it no longer needs, or bound it. To see"
            + " whether it grows, take another dump later and analyze the two together.";
  }

  static String size(Dump dump) {
    String live =
        Words.bytes((double) dump.liveBytes())
            + " live in "
            + Words.count(dump.liveObjects(), "object");
    // Every heap has a little that only the JVM or a soft reference keeps.
    return dump.otherBytes() * 10 < dump.liveBytes()
        ? live
        : live + ", and " + Words.bytes((double) dump.otherBytes()) + " with no strong path";
  }

  static String thrown(Dump.OutOfMemory error) {
    return "OutOfMemoryError in thread \"" + error.thread() + "\"";
  }

  /** What the text says before the findings: one block, or none for the report of a check. */
  static List<String> preface(Report report) {
    List<String> lines = new ArrayList<>();
    for (Dump dump : report.dumps()) {
      lines.add(dump.file() + ", taken " + Words.time(dump.time()) + ": " + size(dump));
      Dump.OutOfMemory error = dump.outOfMemory();
      if (error != null) {
        lines.add("  " + thrown(error));
        Frames.brief(error.stack()).forEach(frame -> lines.add("    " + frame));
      }
    }
    return lines.isEmpty()
        ? List.of()
        : List.of(lines.stream().map(Words::inert).collect(Collectors.joining("\n")));
  }
}
