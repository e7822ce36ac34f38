package io.leakchaser.tracker.hprof;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import jdk.internal.misc.Unsafe;

/**
 * Reads mapped tables by address, where the JVM allows that, as the jar's manifest asks it to.
 * Through buffers, the analysis of a large dump takes a third longer. Callers check their bounds,
 * and keep the buffer reachable, as the collector would unmap it.
 */
final class RawMemory {
  private static final boolean ALLOWED =
      Object.class.getModule().isExported("jdk.internal.misc", RawMemory.class.getModule());

  private RawMemory() {}

  /** How many bytes at the start of a mapped file can be read so. */
  static int extent(List<ByteBuffer> file) {
    return ALLOWED && !file.isEmpty() ? file.get(0).limit() : 0;
  }

  static long address(List<ByteBuffer> file) {
    return extent(file) == 0
        ? 0
        : Unsafe.getUnsafe()
            .getLong(file.get(0), Unsafe.getUnsafe().objectFieldOffset(Buffer.class, "address"));
  }
}
