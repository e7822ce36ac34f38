package io.leakchaser.tracker.hprof;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;

/** A mapped file with long positions, which one buffer can't offer beyond 2 GB. */
final class MappedBytes {
  private static final int CHUNK_BITS = 30;
  private static final int CHUNK_BYTES = 1 << CHUNK_BITS;
  private static final ByteBuffer EMPTY = ByteBuffer.allocateDirect(0);

  private final long size;
  private MappedByteBuffer[] chunks;

  /** Most files have no other, and a field is quicker to read. */
  private ByteBuffer first;

  MappedBytes(FileChannel file) throws IOException {
    size = file.size();
    chunks = new MappedByteBuffer[(int) ((size + CHUNK_BYTES - 1) >>> CHUNK_BITS)];
    for (int i = 0; i < chunks.length; i++) {
      long start = (long) i << CHUNK_BITS;
      // Chunks overlap, so that a value never has to be pieced together from two.
      chunks[i] =
          file.map(MapMode.READ_ONLY, start, Math.min(size - start, CHUNK_BYTES + Long.BYTES));
    }
    first = size == 0 ? EMPTY : chunks[0];
  }

  long size() {
    return size;
  }

  byte getByte(long at) {
    return chunk(at).get(within(at));
  }

  short getShort(long at) {
    return chunk(at).getShort(within(at));
  }

  int getInt(long at) {
    return chunk(at).getInt(within(at));
  }

  long getLong(long at) {
    return chunk(at).getLong(within(at));
  }

  /** Leaves the mapping to the collector, the only safe way to unmap before JDK 22. */
  void release() {
    chunks = new MappedByteBuffer[0];
    first = EMPTY;
  }

  private ByteBuffer chunk(long at) {
    return at < CHUNK_BYTES ? first : chunks[(int) (at >>> CHUNK_BITS)];
  }

  private static int within(long at) {
    return (int) at & (CHUNK_BYTES - 1);
  }
}
