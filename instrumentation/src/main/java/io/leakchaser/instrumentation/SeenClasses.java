package io.leakchaser.instrumentation;

import io.leakchaser.instrumentation.core.WeakClasses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which classes the transformer has seen. It keeps hashes of loader and name, so that no
 * class stays alive. Forgetting a class is safe: it is only rewritten once more.
 */
final class SeenClasses {
  private static final int MAX_RECENT = 1 << 16;

  /** Seen since the last look at the loaded classes. */
  private long[] recent = new long[256];

  private int recentCount;
  private boolean changed = true;

  /** Seen before that look, perhaps while still loading. Sorted. */
  private long[] earlier = new long[0];

  /** Loaded at that look. Sorted. */
  private long[] loaded = new long[0];

  synchronized void add(@Nullable ClassLoader loader, String internalName) {
    if (recentCount < MAX_RECENT) {
      if (recentCount == recent.length) {
        recent = Arrays.copyOf(recent, 2 * recentCount);
      }
      recent[recentCount++] = key(loader, internalName.replace('/', '.'));
    }
  }

  /** The transformer has run, so classes may have loaded unseen. */
  synchronized void noteChange() {
    changed = true;
  }

  synchronized boolean hasChanged() {
    return changed;
  }

  /** Returns those of all loaded classes that were never seen, and forgets the unloaded. */
  List<Class<?>> takeUnseen(WeakClasses classes) {
    long[] latest = takeRecent();
    Arrays.sort(latest);
    List<Class<?>> unseen = new ArrayList<>();
    long[] keys = new long[classes.size()];
    int count = 0;
    for (Class<?> type : classes) {
      long key = key(type.getClassLoader(), type.getName());
      keys[count++] = key;
      if (Arrays.binarySearch(loaded, key) < 0
          && Arrays.binarySearch(latest, key) < 0
          && Arrays.binarySearch(earlier, key) < 0) {
        unseen.add(type);
      }
    }
    Arrays.sort(keys);
    loaded = keys;
    earlier = latest;
    return unseen;
  }

  void clear() {
    loaded = new long[0];
    earlier = new long[0];
    takeRecent();
    noteChange();
  }

  private synchronized long[] takeRecent() {
    long[] taken = Arrays.copyOf(recent, recentCount);
    recent = new long[256];
    recentCount = 0;
    changed = false;
    return taken;
  }

  static long key(@Nullable ClassLoader loader, String name) {
    return ((long) System.identityHashCode(loader) << 32) + name.hashCode();
  }
}
