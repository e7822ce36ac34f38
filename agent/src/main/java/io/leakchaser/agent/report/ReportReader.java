package io.leakchaser.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.leakchaser.tracker.hprof.FileKind;
import io.leakchaser.tracker.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Opens a stored report that a user has named. */
public final class ReportReader {
  /** Its message is one line, and all that the user needs to see. */
  public static final class Unreadable extends Exception {
    private static final long serialVersionUID = 1;

    private Unreadable(String message) {
      super(message);
    }
  }

  private ReportReader() {}

  /** Takes a report.json or its folder. */
  public static Report read(Path given, long mostBytes) throws Unreadable {
    Path file = Files.isDirectory(given) ? new ReportFolder(given).json() : given;
    try {
      if (FileKind.isDumpOrGzip(file)) {
        throw new Unreadable(file + " looks like a heap dump, not a report. Try: analyze " + file);
      }
      if (Files.size(file) > mostBytes) {
        throw new Unreadable(file + " is not a LeakChaser report: it is far too large");
      }
      return ReportJson.read(new String(Files.readAllBytes(file), UTF_8));
    } catch (NoSuchFileException e) {
      throw new Unreadable("there is no file " + file);
    } catch (IOException e) {
      throw new Unreadable("cannot read " + file + ": " + e);
    } catch (IllegalArgumentException e) {
      throw new Unreadable(file + " is " + e.getMessage());
    } catch (OutOfMemoryError e) {
      throw new Unreadable(
          file + " is too large for this JVM's heap. Give it more, as in java -Xmx2g.");
    }
  }
}
