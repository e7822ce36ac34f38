package io.leakchaser.tracker.check;

import io.leakchaser.tracker.bounds.Bound;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Confirms that a table is fixed, which depends on a modifier that a graph does not record. */
final class DeclaredBounds {
  private final Heap heap;
  private final Map<String, Boolean> confirmed = new HashMap<>();

  DeclaredBounds(Heap heap) {
    this.heap = heap;
  }

  /** Reflection may load the types of a class's members, so it is kept for holders that grow. */
  @Nullable Bound confirm(@Nullable Bound bound, boolean grows) {
    if (bound == null || bound.className() == null) {
      return bound;
    }
    return grows
            && bound.kind() == Bound.Kind.FIXED_TABLE
            && confirmed.computeIfAbsent(
                bound.className() + " " + bound.field(), key -> isFinal(bound))
        ? bound
        : null;
  }

  private boolean isFinal(Bound bound) {
    try {
      for (Class<?> type : heap.loadedClasses()) {
        if (type.getName().equals(bound.className())) {
          return Modifier.isFinal(type.getDeclaredField(bound.field()).getModifiers());
        }
      }
      return false;
    } catch (ReflectiveOperationException | LinkageError unreadable) {
      return false;
    }
  }
}
