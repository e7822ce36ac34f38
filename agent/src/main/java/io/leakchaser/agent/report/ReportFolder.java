package io.leakchaser.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.leakchaser.tracker.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Keeps the latest report in a folder. A reader sees the old file or the new, never a part. */
public final class ReportFolder {
  private final Path folder;

  public ReportFolder(Path folder) {
    this.folder = folder;
  }

  /** Replaces report.json, then report.html. */
  public void write(Report report) throws IOException {
    // A cleaning job may have removed the folder since the start.
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    replace("report.json", ReportJson.write(report));
    replace("report.html", HtmlReport.render(report));
  }

  private void replace(String name, String content) throws IOException {
    // Several JVMs may share the folder. Files.createTempFile would make the report owner-only.
    Path draft =
        folder.resolve("." + name + "." + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      Files.write(draft, content.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
      Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
