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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Hands out zeroed memory that is backed by files, and so counts against no heap limit. */
final class Scratch {
  /** One buffer maps less than 2 GB. */
  static final int CHUNK_BITS = 30;

  private static final long LONGEST_ARRAY_BYTES = 1L << 32;

  private final Path folder;
  private final ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 18);
  private final AtomicLong heapLeft;

  /** The first tables take up to {@code heapBytes} of the Java heap instead, which is quicker. */
  Scratch(Path folder, long heapBytes) {
    this.folder = folder;
    heapLeft = new AtomicLong(heapBytes);
  }

  Ints ints(long size) throws IOException {
    long bytes = size * Integer.BYTES;
    return takeHeap(bytes) ? new Ints((int) size) : new Ints(allocate(bytes));
  }

  Longs longs(long size) throws IOException {
    long bytes = size * Long.BYTES;
    return takeHeap(bytes) ? new Longs((int) size) : new Longs(allocate(bytes));
  }

  /** Lets later tables have the heap of one that is about to become garbage. */
  void takeBack(Longs table) {
    heapLeft.addAndGet(table.heapBytes());
  }

  private boolean takeHeap(long bytes) {
    return bytes < LONGEST_ARRAY_BYTES
        && heapLeft.getAndUpdate(left -> left < bytes ? left : left - bytes) >= bytes;
  }

  private List<ByteBuffer> allocate(long bytes) throws IOException {
    try (FileChannel file = newFile()) {
      // A sparse file would turn a full disk into a fault at some later store.
      for (long left = bytes; left > 0; left -= zeros.capacity()) {
        write(file, zeros.slice(0, (int) Math.min(left, zeros.capacity())));
      }
      List<ByteBuffer> chunks = new ArrayList<>();
      for (long start = 0; start < bytes; start += 1 << CHUNK_BITS) {
        long length = Math.min(bytes - start, 1 << CHUNK_BITS);
        chunks.add(file.map(MapMode.READ_WRITE, start, length).order(ByteOrder.nativeOrder()));
      }
      return chunks;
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
