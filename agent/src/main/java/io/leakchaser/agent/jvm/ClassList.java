package io.leakchaser.agent.jvm;

import io.leakchaser.tracker.watch.HeapLevel;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The loaded classes, held weakly. The JVM's own list has the dead loaders' classes too, and a
 * collection that came while that is held would free none of them. So it is held for a moment only,
 * and seldom while the heap is short.
 */
final class ClassList {
  private static final int PARTS_OF_THE_HEAP_FREE = 4;
  private static final long OLDEST_NANOS = 10_000_000_000L;

  private final Instrumentation instrumentation;
  private List<WeakReference<Class<?>>> listed = List.of();
  private long listedAt;

  ClassList(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  synchronized Iterable<Class<?>> get() {
    if (listed.isEmpty()
        || HeapLevel.free() > Runtime.getRuntime().maxMemory() / PARTS_OF_THE_HEAP_FREE
        || System.nanoTime() - listedAt > OLDEST_NANOS) {
      listed = list();
      listedAt = System.nanoTime();
    }
    return new Living(listed);
  }

  private List<WeakReference<Class<?>>> list() {
    Class<?>[] loaded = instrumentation.getAllLoadedClasses();
    List<WeakReference<Class<?>>> weak = new ArrayList<>(loaded.length);
    for (int i = 0; i < loaded.length; i++) {
      weak.add(new WeakReference<>(loaded[i]));
      loaded[i] = Object.class;
    }
    return weak;
  }

  // No lambda and no stream, as the first count waits for this code.
  private static final class Living implements Iterable<Class<?>> {
    private final List<WeakReference<Class<?>>> all;

    Living(List<WeakReference<Class<?>>> all) {
      this.all = all;
    }

    @Override
    public Iterator<Class<?>> iterator() {
      return new Iterator<>() {
        private int position;
        private @Nullable Class<?> found;

        @Override
        public boolean hasNext() {
          while (found == null && position < all.size()) {
            found = all.get(position++).get();
          }
          return found != null;
        }

        @Override
        public Class<?> next() {
          Class<?> type = hasNext() ? found : null;
          if (type == null) {
            throw new NoSuchElementException();
          }
          found = null;
          return type;
        }
      };
    }
  }
}
