package io.leakchaser.agent.checking;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.leakchaser.agent.report.ReportFolder;
import io.leakchaser.agent.report.ReportReader;
import io.leakchaser.tracker.report.HostName;
import io.leakchaser.tracker.report.Origin;
import io.leakchaser.tracker.report.Report;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps other JVMs' reports that have findings, each in a folder of its own. */
final class EarlierReports {
  static final int MOST_KEPT = 20;

  /** More is not read into the application's heap. Real reports have a hundredth of this. */
  static final long MOST_BYTES_READ = 4 << 20;

  /** As we write it. No name can look like this, since its quotes would be escaped. */
  private static final String NO_FINDINGS = "\n  \"findings\": [],";

  private static final int HEAD_BYTES = 64 << 10;

  /** Each name begins with a time, which tells our folders from a user's. */
  private static final String OUR_NAMES = "\\d{8}T\\d{6}.*";

  /** Where a report now is, and whether its JVM had none there before. */
  record Copy(Path folder, boolean first) {}

  private final Path folder;

  EarlierReports(Path reports) {
    folder = reports.resolve("earlier");
  }

  /** Needs no JSON parser, which would slow down every start after a clean run. */
  static boolean mayHaveFindings(Path json) throws IOException {
    if (!json.toFile().isFile()) {
      return false;
    }
    try (InputStream in = new FileInputStream(json.toFile())) {
      return !new String(in.readNBytes(HEAD_BYTES), ISO_8859_1).contains(NO_FINDINGS);
    }
  }

  /**
   * Copies the file, unless it is this JVM's or is known to have no findings. A JVM that still runs
   * has one copy, its latest. The caller holds the lock.
   *
   * @param suffix for the copy's name
   */
  @Nullable Copy keep(Path json, String suffix) throws IOException {
    if (!mayHaveFindings(json)) {
      return null;
    }
    Report report = read(json);
    Origin origin = report == null ? null : report.origin();
    if ((report != null && report.findings().isEmpty())
        || (origin != null && origin.isSameProcess(Origin.ofThisJvm()))) {
      return null;
    }
    Path target = folder.resolve(name(json, origin) + suffix);
    Copy copy = new Copy(target, !Files.exists(target));
    new ReportFolder(target).copyJson(json);
    if (report != null) {
      // The page beside the file may be a third JVM's.
      new ReportFolder(target).writePage(report);
    }
    dropOldest(target);
    return copy;
  }

  /** Returns null for what this version cannot read, which may have findings all the same. */
  private static @Nullable Report read(Path json) {
    try {
      return ReportReader.read(json, MOST_BYTES_READ);
    } catch (ReportReader.Unreadable e) {
      return null;
    }
  }

  private static String name(Path json, @Nullable Origin origin) throws IOException {
    if (origin == null
        || origin.started() == null
        || !compact(origin.started()).matches(OUR_NAMES)) {
      return compact(Files.getLastModifiedTime(json).toInstant().toString())
          + "-"
          + Files.size(json);
    }
    String host = origin.host() == null ? "" : "-" + HostName.asFileName(origin.host());
    return compact(origin.started()) + host + "-" + origin.pid();
  }

  private static String compact(String time) {
    return time.replaceAll("[^\\dTZ.]", "");
  }

  private void dropOldest(Path newest) throws IOException {
    List<Path> surplus;
    try (Stream<Path> kept = Files.list(folder)) {
      surplus =
          kept.filter(one -> !one.equals(newest) && one.getFileName().toString().matches(OUR_NAMES))
              .sorted(
                  Comparator.comparingLong(EarlierReports::keptAt)
                      .thenComparing(Comparator.naturalOrder())
                      .reversed())
              .skip(MOST_KEPT - 1)
              .toList();
    }
    for (Path old : surplus) {
      new ReportFolder(old).delete();
    }
  }

  private static long keptAt(Path kept) {
    return new ReportFolder(kept).json().toFile().lastModified();
  }
}
