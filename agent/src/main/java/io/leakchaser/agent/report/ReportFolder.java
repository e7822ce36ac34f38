package io.leakchaser.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.leakchaser.tracker.report.Report;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.ThreadLocalRandom;

/** Keeps the latest report in a folder. A reader sees the old file or the new, never a part. */
public final class ReportFolder {
  private final Path folder;

  public ReportFolder(Path folder) {
    this.folder = folder;
  }

  public Path json() {
    return folder.resolve("report.json");
  }

  private Path page() {
    return folder.resolve("report.html");
  }

  /** A cleaning job may have removed the folder since the start. */
  public void create() throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  public void writeJson(String json) throws IOException {
    replace(json(), new ByteArrayInputStream(json.getBytes(UTF_8)));
  }

  public void copyJson(Path original) throws IOException {
    try (InputStream in = Files.newInputStream(original)) {
      replace(json(), in);
    }
  }

  public void writePage(Report report) throws IOException {
    replace(page(), new ByteArrayInputStream(HtmlReport.render(report).getBytes(UTF_8)));
  }

  /** Leaves the folder if someone has put other files there. */
  public void delete() throws IOException {
    Files.deleteIfExists(json());
    Files.deleteIfExists(page());
    boolean unused = folder.toFile().delete();
  }

  private void replace(Path file, InputStream content) throws IOException {
    create();
    // Several JVMs may share the folder. Files.createTempFile would make the report owner-only.
    Path draft =
        folder.resolve(
            "."
                + file.getFileName()
                + "."
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      Files.copy(content, draft);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
