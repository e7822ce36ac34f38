package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a forked JVM left behind, with its working folder. */
record Run(int exitCode, String stdout, String stderr, Path folder) {
  /** The report of the last check. */
  JsonReport report() {
    return report("report/report.json");
  }

  /** The report at this path in the working folder. */
  JsonReport report(String file) {
    assertThat(folder.resolve(file)).as("%s", this).exists();
    try {
      return new Gson().fromJson(Files.readString(folder.resolve(file)), JsonReport.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The last report, failing unless the program succeeded and everything could be checked. */
  JsonReport completeReport() {
    assertThat(exitCode).as("exit code of %s", this).isZero();
    JsonReport report = report();
    assertThat(report.status()).as("status of %s", this).isEqualTo("complete");
    assertThat(report.warningCodes()).as("%s", this).doesNotContain("internal-error");
    return report;
  }

  @Override
  public String toString() {
    return "the JVM in " + folder + ", which printed:\n" + stdout + stderr;
  }
}
