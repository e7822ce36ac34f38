package io.leakchaser.tracker.hprof;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Maps a dump, by way of a copy in scratch space if it is compressed or comes from a pipe. */
final class DumpBytes {
  private static final int BUFFER_BYTES = 1 << 18;

  private DumpBytes() {}

  static MappedBytes of(Path path, Scratch scratch) throws IOException {
    try (InputStream raw = open(path)) {
      raw.mark(FileKind.TELLING_BYTES);
      FileKind kind = FileKind.of(raw.readNBytes(FileKind.TELLING_BYTES));
      raw.reset();
      if (kind == FileKind.GZIP) {
        return unpack(path, raw, scratch);
      }
      kind.requireDump(path.toString());
      if (!Files.isRegularFile(path)) {
        return copy(raw, scratch);
      }
    }
    try (FileChannel channel = FileChannel.open(path)) {
      return new MappedBytes(channel);
    }
  }

  private static MappedBytes unpack(Path path, InputStream raw, Scratch scratch)
      throws IOException {
    try (InputStream unpacked = new GZIPInputStream(raw, BUFFER_BYTES)) {
      byte[] start = unpacked.readNBytes(FileKind.TELLING_BYTES);
      FileKind.of(start).requireDump("What is compressed in " + path);
      return copy(new SequenceInputStream(new ByteArrayInputStream(start), unpacked), scratch);
    } catch (ZipException | EOFException e) {
      String cause = e instanceof EOFException ? "it ends inside its header" : e.getMessage();
      throw new CorruptDumpException("The gzip file " + path + " is damaged: " + cause);
    }
  }

  private static InputStream open(Path path) throws IOException {
    // The stream of Files.newInputStream seeks, which a pipe can't.
    return new BufferedInputStream(new FileInputStream(path.toFile())) {
      /** HotSpot compresses in many members, and GZIPInputStream may stop at one if this is 0. */
      @Override
      public synchronized int available() {
        return 1;
      }
    };
  }

  private static MappedBytes copy(InputStream in, Scratch scratch) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    try (FileChannel copy = scratch.newFile()) {
      for (int length; (length = read(in, buffer)) >= 0; ) {
        scratch.write(copy, ByteBuffer.wrap(buffer, 0, length));
      }
      return new MappedBytes(copy);
    }
  }

  /** A compressed dump that was cut short ends like any other, and its records show the cut. */
  private static int read(InputStream in, byte[] buffer) throws IOException {
    try {
      return in.read(buffer);
    } catch (EOFException e) {
      return -1;
    }
  }
}
