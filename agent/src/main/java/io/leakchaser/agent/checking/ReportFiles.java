package io.leakchaser.agent.checking;

import io.leakchaser.agent.jvm.Log;
import io.leakchaser.agent.report.ReportFolder;
import io.leakchaser.agent.report.ReportJson;
import io.leakchaser.tracker.report.Origin;
import io.leakchaser.tracker.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The latest report and, for as long as that is not complete, the last one that was. Another JVM's
 * report with findings is kept before it is replaced.
 */
final class ReportFiles {
  private static final String SPARE = "last-complete";

  private final Path folder;
  private final Log log;
  private final Slot latest;
  private final Slot spare;
  private @Nullable Report complete;

  ReportFiles(Path folder, Log log) {
    this.folder = folder;
    this.log = log;
    latest = new Slot(folder, "");
    spare = new Slot(folder.resolve(SPARE), "-" + SPARE);
  }

  /**
   * For start-up, so that whoever reads the log after a death is told where to look. The
   * application does not wait for the lock: the first write keeps the report otherwise.
   */
  void keepWhatIsThere() throws IOException {
    if (EarlierReports.mayHaveFindings(latest.files.json())) {
      EarlierReports.Copy copy;
      try (FolderLock lock = FolderLock.takeIfFree(folder)) {
        copy = lock == null ? null : latest.keepIfForeign();
      }
      if (copy != null) {
        announce(copy);
      }
    }
  }

  /**
   * Adds the first copy of each JVM to the list, for the caller to announce: printing may block.
   */
  synchronized void write(Report fresh, List<EarlierReports.Copy> copies) throws IOException {
    Report report = fresh.from(Origin.ofThisJvm());
    latest.write(report, copies);
    if (report.status() == Report.Status.COMPLETE) {
      complete = report;
      spare.deleteIfOurs();
    } else if (complete != null && spare.written == null) {
      spare.write(complete, copies);
    }
  }

  void announce(EarlierReports.Copy copy) {
    log.info(
        "another JVM's report is kept in "
            + copy.folder().toAbsolutePath()
            + " (the last "
            + EarlierReports.MOST_KEPT
            + " with findings are kept)");
  }

  synchronized boolean hasWritten() {
    return latest.written != null;
  }

  @Override
  public String toString() {
    return folder.toString();
  }

  /** A report.json that other JVMs may write too. */
  private final class Slot {
    final ReportFolder files;
    private final String suffix;

    /** The file as this JVM left it, which spares reading it back. */
    @Nullable BasicFileAttributes written;

    Slot(Path place, String suffix) {
      files = new ReportFolder(place);
      this.suffix = suffix;
    }

    void write(Report report, List<EarlierReports.Copy> copies) throws IOException {
      String json = ReportJson.write(report);
      files.create();
      try (FolderLock lock = FolderLock.take(folder)) {
        EarlierReports.Copy copy = keepIfForeign();
        if (copy != null && copy.first()) {
          copies.add(copy);
        }
        files.writeJson(json);
        written = attributes();
      }
      files.writePage(report);
    }

    EarlierReports.@Nullable Copy keepIfForeign() throws IOException {
      return isOurs() ? null : new EarlierReports(folder).keep(files.json(), suffix);
    }

    void deleteIfOurs() throws IOException {
      if (written != null) {
        try (FolderLock lock = FolderLock.take(folder)) {
          if (isOurs()) {
            files.delete();
          }
          written = null;
        }
      }
    }

    private boolean isOurs() throws IOException {
      BasicFileAttributes ours = written;
      if (ours == null || !Files.exists(files.json())) {
        return false;
      }
      BasicFileAttributes now = attributes();
      return Objects.equals(now.fileKey(), ours.fileKey())
          && now.lastModifiedTime().equals(ours.lastModifiedTime())
          && now.size() == ours.size();
    }

    private BasicFileAttributes attributes() throws IOException {
      return Files.readAttributes(files.json(), BasicFileAttributes.class);
    }
  }
}
