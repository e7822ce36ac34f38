package io.leakchaser.tracker.hprof;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.leakchaser.tracker.graph.IntTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Hands out zeroed memory that is backed by files, and so counts against no heap limit. */
final class Scratch {
  private final Path folder;
  private final ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 18);
  private final AtomicLong heapLeft;

  /** The first tables take up to {@code heapBytes} of the Java heap instead, which is quicker. */
  Scratch(Path folder, long heapBytes) {
    this.folder = folder;
    heapLeft = new AtomicLong(heapBytes);
  }

  IntTable ints(int size) throws IOException {
    long bytes = (long) size * Integer.BYTES;
    boolean fits = heapLeft.getAndUpdate(left -> left < bytes ? left : left - bytes) >= bytes;
    return fits ? new HeapInts(size) : new MappedInts(this, size);
  }

  MappedBytes allocate(long bytes) throws IOException {
    try (FileChannel file = newFile()) {
      // A sparse file would turn a full disk into a fault at some later store.
      for (long left = bytes; left > 0; left -= zeros.capacity()) {
        write(file, zeros.slice(0, (int) Math.min(left, zeros.capacity())));
      }
      return new MappedBytes(file, MapMode.READ_WRITE, ByteOrder.nativeOrder());
    }
  }

  /** On Unix this unlinks the file as it opens, so even a killed process leaves nothing behind. */
  FileChannel newFile() throws IOException {
    try {
      return FileChannel.open(
          Files.createTempFile(folder, "leakchaser", ".table"), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  void write(FileChannel file, ByteBuffer bytes) throws IOException {
    try {
      while (bytes.hasRemaining()) {
        file.write(bytes);
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private IOException cannotWrite(IOException cause) {
    return new IOException("Cannot write to the scratch space in " + folder + ": " + cause, cause);
  }
}
