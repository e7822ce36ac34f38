package io.leakchaser.agent.checking;

import io.leakchaser.agent.report.ReportFolder;
import io.leakchaser.tracker.report.Origin;
import io.leakchaser.tracker.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The latest report and, for as long as that is not complete, the last one that was. */
final class ReportFiles {
  private final Path folder;
  private final Path spare;
  private @Nullable Report complete;
  private boolean spared;
  private boolean written;

  ReportFiles(Path folder) {
    this.folder = folder;
    spare = folder.resolve("last-complete");
  }

  synchronized void write(Report fresh) throws IOException {
    Report report = fresh.from(Origin.ofThisJvm());
    new ReportFolder(folder).write(report);
    written = true;
    if (report.status() == Report.Status.COMPLETE) {
      complete = report;
      if (spared) {
        spared = false;
        Files.deleteIfExists(spare.resolve("report.json"));
        Files.deleteIfExists(spare.resolve("report.html"));
        Files.deleteIfExists(spare);
      }
    } else if (complete != null && !spared) {
      new ReportFolder(spare).write(complete);
      spared = true;
    }
  }

  synchronized boolean hasWritten() {
    return written;
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
