package io.leakchaser.instrumentation.causes.counters;

import io.leakchaser.instrumentation.causes.counters.Observation.Mismatch;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the hashes of recent keys, to tell whether a miss stands for an entry that stays. The
 * tables are not synchronised, as a lost write loses one key.
 */
final class Keys {
  private static final int SLOTS = 256;

  private final int[] added = new int[SLOTS];
  private final int[] removed = new int[SLOTS];
  private final int[] missed = new int[SLOTS];
  private volatile @Nullable String addedClass;

  /** Adds of a key that had just been missed, as in a cache. */
  final AtomicLong addedAfterMiss = new AtomicLong();

  /** Adds of an object that had just been removed, as of a periodic task. */
  final AtomicLong addedAgain = new AtomicLong();

  /** Whether the keys are weak or soft references, as in a weak map. */
  volatile boolean areReferences;

  void added(@Nullable Object key) {
    if (key != null) {
      int hash = hash(key);
      added[slot(hash)] = hash;
      addedClass = key.getClass().getName();
      areReferences = key instanceof Reference<?>;
      if (missed[slot(hash)] == hash) {
        addedAfterMiss.incrementAndGet();
      }
      if (removed[slot(hash)] == hash) {
        removed[slot(hash)] = 0;
        addedAgain.incrementAndGet();
      }
    }
  }

  void removed(@Nullable Object key) {
    if (key != null) {
      removed[slot(hash(key))] = hash(key);
    }
  }

  /** Null if the key's entry has just been removed, as by a second close. */
  @Nullable Mismatch missed(@Nullable Object key) {
    if (key == null) {
      return Mismatch.OTHER_KEY;
    }
    int hash = hash(key);
    if (removed[slot(hash)] == hash) {
      return null;
    }
    missed[slot(hash)] = hash;
    if (added[slot(hash)] == hash && !isValue(key)) {
      return Mismatch.CHANGED_KEY;
    } else if (key.getClass().isHidden()) {
      return Mismatch.NEW_LAMBDA;
    }
    return key.getClass().getName().equals(addedClass) ? Mismatch.OTHER_KEY : Mismatch.OTHER_CLASS;
  }

  /** The application's own hashCode is never called. */
  private static int hash(Object key) {
    return isValue(key)
        ? key.hashCode() * 31 + key.getClass().hashCode()
        : System.identityHashCode(key);
  }

  private static boolean isValue(Object key) {
    return key instanceof String || key instanceof Long || key instanceof Integer;
  }

  private static int slot(int hash) {
    return (hash ^ (hash >>> 16)) & (SLOTS - 1);
  }
}
