package io.leakchaser.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Report.Status;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ReportFolderTest {
  @TempDir Path folder;

  @Test
  void aMissingFolderIsMadeAndHoldsOnlyTheTwoFiles() throws IOException {
    Path reports = folder.resolve("reports");

    write(new ReportFolder(reports), Samples.filledWith("half a pair " + (char) 0xd800));

    assertThat(reports.toFile().list()).containsExactlyInAnyOrder("report.json", "report.html");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "an open file cannot be replaced")
  void aReaderOfTheOldReportIsNotDisturbed() throws IOException {
    ReportFolder reports = new ReportFolder(folder);
    write(reports, Samples.report());

    try (InputStream old = Files.newInputStream(folder.resolve("report.json"))) {
      write(reports, Samples.reportOf(Status.FAILED));

      assertThat(ReportJson.read(new String(old.readAllBytes(), UTF_8)))
          .isEqualTo(Samples.report());
    }
    assertThat(folder.resolve("report.json")).content(UTF_8).contains("\"failed\"");
  }

  @Test
  void aPageThatCannotBeWrittenLeavesTheJsonAndNoDraft() throws IOException {
    Files.createDirectories(folder.resolve("report.html/in-the-way"));

    assertThatIOException().isThrownBy(() -> write(new ReportFolder(folder), Samples.report()));

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("report.json", "report.html");
  }

  private static void write(ReportFolder folder, Report report) throws IOException {
    folder.writeJson(ReportJson.write(report));
    folder.writePage(report);
  }
}
