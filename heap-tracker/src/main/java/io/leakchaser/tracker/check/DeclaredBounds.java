package io.leakchaser.tracker.check;

import io.leakchaser.tracker.bounds.Bound;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Confirms the bounds that depend on how a class is declared, which a graph does not record. */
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
            && confirmed.computeIfAbsent(
                bound.className() + " " + bound.field(), key -> isDeclared(bound))
        ? bound
        : null;
  }

  private boolean isDeclared(Bound bound) {
    try {
      for (Class<?> type : heap.loadedClasses()) {
        if (type.getName().equals(bound.className())) {
          return bound.field() == null
              ? evictsEldest(type)
              : Modifier.isFinal(type.getDeclaredField(bound.field()).getModifiers());
        }
      }
      return false;
    } catch (ReflectiveOperationException | LinkageError unreadable) {
      return false;
    }
  }

  private static boolean evictsEldest(Class<?> map) {
    for (Class<?> type = map;
        type != null && type != LinkedHashMap.class;
        type = type.getSuperclass()) {
      if (Stream.of(type.getDeclaredMethods())
          .anyMatch(method -> method.getName().equals("removeEldestEntry"))) {
        return true;
      }
    }
    return false;
  }
}
