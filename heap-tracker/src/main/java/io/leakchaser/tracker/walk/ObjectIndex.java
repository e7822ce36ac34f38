package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapGraph;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers objects by identity. It holds them softly: an object that the application drops during a
 * walk must never be the cause of an OutOfMemoryError.
 */
final class ObjectIndex {
  private static final int CHUNK_BITS = 11;
  private static final int IN_CHUNK = (1 << CHUNK_BITS) - 1;

  private final List<SoftReference<Object[]>> chunks = new ArrayList<>();

  /** Open addressing. Each slot is a hash and then the object's number plus 1. */
  private NativeInts slots = new NativeInts();

  private int mask = (1 << 15) - 1;
  private int size;

  int size() {
    return size;
  }

  Object get(int number) {
    return chunkOf(number)[number & IN_CHUNK];
  }

  private Object[] chunkOf(int number) {
    Object[] chunk = chunks.get(number >> CHUNK_BITS).get();
    if (chunk == null) {
      throw new OutOfMemoryError("the JVM took back the memory of the walk");
    }
    return chunk;
  }

  /** Returns {@link HeapGraph#NONE} for an object with no number, and gives it no hash. */
  int find(Object object) {
    int hash = IdentityHashes.peek(object);
    return hash == IdentityHashes.NONE ? HeapGraph.NONE : slots.get(slotOf(object, hash) + 1) - 1;
  }

  /** Gives the object the next number, unless it has one. */
  int add(Object object) {
    int hash = System.identityHashCode(object);
    int slot = slotOf(object, hash);
    int known = slots.get(slot + 1) - 1;
    if (known != HeapGraph.NONE) {
      return known;
    }
    if ((size & IN_CHUNK) == 0) {
      chunks.add(new SoftReference<>(new Object[1 << CHUNK_BITS]));
    }
    chunkOf(size)[size & IN_CHUNK] = object;
    slots.set(slot, hash);
    slots.set(slot + 1, ++size);
    if (size > mask / 4 * 3) {
      grow();
    }
    return size - 1;
  }

  /** The object's slot, or the free one where it belongs. */
  private int slotOf(Object object, int hash) {
    for (int probe = hash; ; probe++) {
      int slot = 2 * (probe & mask);
      int number = slots.get(slot + 1) - 1;
      if (number == HeapGraph.NONE || (slots.get(slot) == hash && get(number) == object)) {
        return slot;
      }
    }
  }

  private void grow() {
    NativeInts old = slots;
    int end = 2 * (mask + 1);
    slots = new NativeInts();
    mask = 2 * mask + 1;
    try {
      for (int slot = 0; slot < end; slot += 2) {
        if (old.get(slot + 1) != 0) {
          int probe = old.get(slot);
          while (slots.get(2 * (probe & mask) + 1) != 0) {
            probe++;
          }
          slots.set(2 * (probe & mask), old.get(slot));
          slots.set(2 * (probe & mask) + 1, old.get(slot + 1));
        }
      }
    } finally {
      old.clear();
    }
  }

  void release() {
    slots.clear();
    // A soft reference that has been promoted would keep its chunk until the next marking.
    for (SoftReference<Object[]> reference : chunks) {
      Object[] chunk = reference.get();
      if (chunk != null) {
        Arrays.fill(chunk, null);
      }
      reference.clear();
    }
  }
}
