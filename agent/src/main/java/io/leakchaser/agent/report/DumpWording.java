package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Dump;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  /** A process that died can give no other dump. */
  static String fix(Finding finding, boolean died) {
    if (finding.holder() == null) {
      return died
          ? "The dump ends too soon to name a holder. Point -XX:HeapDumpPath at a disk with room."
          : "Take the dump again, with room on the disk and time for it to finish.";
    }
    String fix =
        finding.holder()
            + " should not be this large, remove what it no longer needs, or bound it.";
    return died
        ? "If " + fix + " If all of it is needed, raise -Xmx."
        : "One dump shows size, not growth. If "
            + fix
            + " To see whether it grows, take another dump later and analyze the two together.";
  }

  static boolean died(Report report) {
    return report.dumps().stream().anyMatch(dump -> dump.outOfMemory() != null);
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

  /** The blocks of text before the findings: any death, and then the dumps. A check has none. */
  static List<String> preface(Report report) {
    List<String> dumps =
        report.dumps().stream()
            .map(dump -> dump.file() + ", taken " + Words.time(dump.time()) + ": " + size(dump))
            .toList();
    return dumps.isEmpty()
        ? List.of()
        : Stream.concat(DeathWording.of(report).stream().map(DeathWording::text), Stream.of(dumps))
            .map(lines -> lines.stream().map(Words::inert).collect(Collectors.joining("\n")))
            .toList();
  }
}
