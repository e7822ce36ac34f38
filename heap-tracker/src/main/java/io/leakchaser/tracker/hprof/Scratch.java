package io.leakchaser.tracker.hprof;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;

/** Hands out zeroed memory that is backed by files, and so counts against no heap limit. */
final class Scratch {
  private final Path folder;
  private final ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 18);

  Scratch(Path folder) {
    this.folder = folder;
  }

  MappedBytes allocate(long bytes) throws IOException {
    // On Unix this unlinks the file as it opens, so even a killed process leaves nothing behind.
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile(folder, "leakchaser", ".table"), READ, WRITE, DELETE_ON_CLOSE)) {
      // A sparse file would turn a full disk into a fault at some later store.
      for (long left = bytes; left > 0; ) {
        left -= file.write(zeros.slice(0, (int) Math.min(left, zeros.capacity())));
      }
      return new MappedBytes(file, MapMode.READ_WRITE, ByteOrder.nativeOrder());
    } catch (IOException e) {
      throw new IOException(
          "Cannot write " + bytes + " bytes of scratch space in " + folder + ": " + e, e);
    }
  }
}
