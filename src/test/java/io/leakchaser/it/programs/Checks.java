package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Checks that the programs ask for. */
final class Checks {
  private Checks() {}

  /** Checks, and copies the report to a file that later checks leave alone. */
  static void saveAs(String file) throws IOException {
    LeakChaser.check();
    Files.copy(Path.of("report", "report.json"), Path.of(file));
  }

  /** Checks, and halts so that the check at exit does not replace the report. */
  static void last() {
    LeakChaser.check();
    Runtime.getRuntime().halt(0);
  }
}
