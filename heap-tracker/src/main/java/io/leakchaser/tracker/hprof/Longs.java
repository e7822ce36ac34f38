package io.leakchaser.tracker.hprof;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** A fixed number of longs, zero at first: in an array or, where that has no room, in a file. */
final class Longs {
  private static final int CHUNK_BITS = Scratch.CHUNK_BITS - 3;
  private static final int WITHIN_CHUNK = (1 << CHUNK_BITS) - 1;

  /** Empty for a file. It refuses a negative index all the same. */
  private final long[] array;

  private final LongBuffer[] chunks;
  private final long address;
  private final int rawSize;
  private final long size;

  Longs(int size) {
    array = new long[size];
    chunks = new LongBuffer[0];
    address = 0;
    rawSize = 0;
    this.size = size;
  }

  Longs(List<ByteBuffer> file) {
    array = new long[0];
    chunks = file.stream().map(ByteBuffer::asLongBuffer).toArray(LongBuffer[]::new);
    address = RawMemory.address(file);
    rawSize = RawMemory.extent(file) / Long.BYTES;
    size = Arrays.stream(chunks).mapToLong(LongBuffer::limit).sum();
  }

  long size() {
    return size;
  }

  long heapBytes() {
    return (long) array.length * Long.BYTES;
  }

  long get(long index) {
    return index < array.length ? array[(int) index] : getMapped(index);
  }

  void set(long index, long value) {
    if (index < array.length) {
      array[(int) index] = value;
    } else {
      setMapped(index, value);
    }
  }

  private long getMapped(long index) {
    try {
      return index < rawSize
          ? Unsafe.getUnsafe().getLong(null, address + index * Long.BYTES)
          : chunks[(int) (index >>> CHUNK_BITS)].get((int) index & WITHIN_CHUNK);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void setMapped(long index, long value) {
    try {
      if (index < rawSize) {
        Unsafe.getUnsafe().putLong(null, address + index * Long.BYTES, value);
      } else {
        chunks[(int) (index >>> CHUNK_BITS)].put((int) index & WITHIN_CHUNK, value);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
