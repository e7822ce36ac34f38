package io.leakchaser.tracker.hprof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What a file is, by its first bytes: a heap dump, or something that gets mistaken for one. */
public enum FileKind {
  DUMP(DumpFile.MAGIC, ""),
  GZIP("\037\213", "it is compressed twice. Unpack it once first"),
  ANDROID(DumpFile.MAGIC + "3", "it is from Android. Convert it with hprof-conv first"),
  OPEN_J9("\0\022portable heap dump", "it is in OpenJ9's PHD format"),
  ZIP("PK\003\004", "it is a zip archive. Unpack it first"),
  XZ("\3757zXZ", "it is compressed with xz. Unpack it first"),
  ZSTD("(\265/\375", "it is compressed with zstd. Unpack it first"),
  BZIP2("BZh", "it is compressed with bzip2. Unpack it first"),
  RECORDING("FLR\0", "it is a Flight Recorder recording"),
  CORE("\177ELF", "it is a core file or a program. jhsdb jmap --binaryheap converts a core file"),
  JSON("{", "it looks like JSON. The command 'report' prints a stored report"),
  EMPTY("", "it is empty"),
  OTHER("", "it does not start with JAVA PROFILE");

  /** How much of a file {@link #of} needs. */
  static final int TELLING_BYTES = 32;

  private final String magic;
  private final String objection;

  FileKind(String magic, String objection) {
    this.magic = magic;
    this.objection = objection;
  }

  /** False for a pipe, whose bytes can be read only once. */
  public static boolean isDumpOrGzip(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      FileKind kind = of(in.readNBytes(TELLING_BYTES));
      return kind == DUMP || kind == GZIP;
    }
  }

  static FileKind of(byte[] firstBytes) {
    String start = new String(firstBytes, ISO_8859_1);
    if (start.isEmpty()) {
      return EMPTY;
    }
    if (DUMP.magic.startsWith(start)) {
      return DUMP;
    }
    // Android's magic extends HotSpot's, so the last match counts.
    return Arrays.stream(values())
        .filter(kind -> !kind.magic.isEmpty() && start.startsWith(kind.magic))
        .reduce((earlier, later) -> later)
        .orElse(OTHER);
  }

  void requireDump(String subject) throws CorruptDumpException {
    if (this != DUMP) {
      throw new CorruptDumpException(subject + " is not a HotSpot heap dump: " + objection + ".");
    }
  }
}
