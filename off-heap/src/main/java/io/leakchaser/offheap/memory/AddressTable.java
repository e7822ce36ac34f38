package io.leakchaser.offheap.memory;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds entries by address, and reads without a lock. The JDK's maps would box each address, and
 * report their own nodes to the allocation hook.
 */
final class AddressTable<T extends AddressTable.Entry<T>> {
  private static final int BITS = 16;
  private static final int WORDS = (1 << BITS) / Long.SIZE;

  /** Divides {@link #WORDS}, so that one lock covers all the buckets of a word. */
  private static final int LOCKS = 64;

  /** What the table links together. */
  static class Entry<T> {
    final long address;
    final long size;
    volatile @Nullable T next;

    Entry(long address, long size) {
      this.address = address;
      this.size = size;
    }
  }

  private final AtomicReferenceArray<@Nullable T> buckets = new AtomicReferenceArray<>(1 << BITS);

  /** A bit for each bucket in use. It stays in the cache, and most lookups go no further. */
  private final long[] used = new long[WORDS];

  private final Object[] locks = new Object[LOCKS];
  private final AtomicInteger size = new AtomicInteger();

  AddressTable() {
    for (int i = 0; i < LOCKS; i++) {
      locks[i] = new Object();
    }
  }

  int size() {
    return size.get();
  }

  /** The newest entry with that address. */
  @Nullable T get(long address) {
    int bucket = bucket(address);
    T entry = (used[bucket % WORDS] & bit(bucket)) == 0 ? null : buckets.get(bucket);
    while (entry != null && entry.address != address) {
      entry = entry.next;
    }
    return entry;
  }

  void add(T entry) {
    int bucket = bucket(entry.address);
    synchronized (locks[bucket % LOCKS]) {
      if ((used[bucket % WORDS] & bit(bucket)) != 0) {
        entry.next = buckets.get(bucket);
      }
      buckets.setRelease(bucket, entry);
      used[bucket % WORDS] |= bit(bucket);
    }
    size.incrementAndGet();
  }

  /** The entry keeps its link, for a reader that is just passing through it. */
  @SuppressWarnings("ReferenceEquality")
  void remove(T entry) {
    int bucket = bucket(entry.address);
    synchronized (locks[bucket % LOCKS]) {
      T before = null;
      for (T at = buckets.get(bucket); at != null; before = at, at = at.next) {
        if (at == entry) {
          if (before == null) {
            buckets.setRelease(bucket, at.next);
            if (at.next == null) {
              used[bucket % WORDS] &= ~bit(bucket);
            }
          } else {
            before.next = at.next;
          }
          size.decrementAndGet();
          return;
        }
      }
    }
  }

  /** Entries that come or go meanwhile may be left out. */
  void forEach(Consumer<T> action) {
    for (int bucket = 0; bucket < buckets.length(); bucket++) {
      for (T entry = buckets.get(bucket); entry != null; entry = entry.next) {
        action.accept(entry);
      }
    }
  }

  private static long bit(int bucket) {
    return 1L << (bucket / WORDS);
  }

  private static int bucket(long address) {
    return (int) ((address * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - BITS));
  }
}
