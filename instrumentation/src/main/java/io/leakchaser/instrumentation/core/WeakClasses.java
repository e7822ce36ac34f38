package io.leakchaser.instrumentation.core;

import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A list of classes that keeps none alive. The JVM's own list has the dead loaders' classes too,
 * and a collection that came while that is held would free none of them.
 */
public final class WeakClasses implements Iterable<Class<?>> {
  private final ArrayList<WeakReference<Class<?>>> all = new ArrayList<>();

  /** It holds the JVM's list only for a moment. */
  public static WeakClasses loadedIn(Instrumentation instrumentation) {
    WeakClasses classes = new WeakClasses();
    Class<?>[] loaded = instrumentation.getAllLoadedClasses();
    classes.all.ensureCapacity(loaded.length);
    for (int i = 0; i < loaded.length; i++) {
      classes.add(loaded[i]);
      loaded[i] = Object.class;
    }
    return classes;
  }

  public void add(Class<?> type) {
    all.add(new WeakReference<>(type));
  }

  /** With those that have died since. */
  public int size() {
    return all.size();
  }

  public Stream<Class<?>> stream() {
    return StreamSupport.stream(spliterator(), false);
  }

  // No lambda and no stream, as the start and the first count wait for this code.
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
