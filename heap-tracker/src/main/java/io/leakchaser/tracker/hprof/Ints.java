package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.IntTable;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** A fixed number of ints, zero at first: in an array or, where that has no room, in a file. */
final class Ints implements IntTable {
  private static final int CHUNK_BITS = Scratch.CHUNK_BITS - 2;
  private static final int WITHIN_CHUNK = (1 << CHUNK_BITS) - 1;

  /** Empty for a file. It refuses a negative index all the same. */
  private final int[] array;

  private final IntBuffer[] chunks;
  private final long address;
  private final int rawSize;

  Ints(int size) {
    array = new int[size];
    chunks = new IntBuffer[0];
    address = 0;
    rawSize = 0;
  }

  Ints(List<ByteBuffer> file) {
    array = new int[0];
    chunks = file.stream().map(ByteBuffer::asIntBuffer).toArray(IntBuffer[]::new);
    address = RawMemory.address(file);
    rawSize = RawMemory.extent(file) / Integer.BYTES;
  }

  int get(long index) {
    return index < array.length ? array[(int) index] : getMapped(index);
  }

  void set(long index, int value) {
    if (index < array.length) {
      array[(int) index] = value;
    } else {
      setMapped(index, value);
    }
  }

  private int getMapped(long index) {
    try {
      return index < rawSize
          ? Unsafe.getUnsafe().getInt(null, address + index * Integer.BYTES)
          : chunks[(int) (index >>> CHUNK_BITS)].get((int) index & WITHIN_CHUNK);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void setMapped(long index, int value) {
    try {
      if (index < rawSize) {
        Unsafe.getUnsafe().putInt(null, address + index * Integer.BYTES, value);
      } else {
        chunks[(int) (index >>> CHUNK_BITS)].put((int) index & WITHIN_CHUNK, value);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public int get(int index) {
    return get((long) index);
  }

  @Override
  public void set(int index, int value) {
    set((long) index, value);
  }

  @Override
  public void clear() {
    Arrays.fill(array, 0);
    for (IntBuffer chunk : chunks) {
      for (int at = 0; at < chunk.limit(); at++) {
        // Reading first keeps untouched pages clean, so they are not written to the disk again.
        if (chunk.get(at) != 0) {
          chunk.put(at, 0);
        }
      }
    }
  }
}
