package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Finds a copied object again in the live heap, by following its path a second time. */
final class Paths {
  private static final int LONGEST = 256;

  private Paths() {}

  /** Null if the application has changed the path since the walk. */
  static @Nullable Object followAgain(LiveGraph graph, int object, HeapGraph.Ancestry ancestry) {
    int[] path = new int[LONGEST];
    int length = 0;
    int at = object;
    Object found;
    while ((found = known(graph, at)) == null) {
      if (length == LONGEST || ancestry.parent(at) == HeapGraph.NONE) {
        return null;
      }
      path[length++] = at;
      at = ancestry.parent(at);
    }
    while (length > 0 && found != null) {
      at = path[--length];
      found = step(graph, found, ancestry.edge(at), at);
    }
    return found;
  }

  private static @Nullable Object known(LiveGraph graph, int object) {
    WeakReference<Object> handle = graph.handles.get(object);
    HeapClass type = graph.asClass(object);
    return handle != null ? handle.get() : type == null ? null : graph.loaded(type);
  }

  private static @Nullable Object step(LiveGraph graph, Object from, int edge, int to) {
    if (from instanceof Object[] elements) {
      for (Object element : elements) {
        if (graph.isAt(to, element)) {
          return element;
        }
      }
      return null;
    }
    LiveClasses classes = graph.classes;
    Object target = null;
    if (from instanceof Class<?> type && edge == HeapGraph.LOADER) {
      target = type.getClassLoader();
    } else if (from instanceof Class<?> type && edge >= 0 && graph.field(edge).isStatic()) {
      target = classes.reader.staticReference(type, classes.place(edge));
    } else if (edge >= 0 && classes.ofInstance(from).isOrExtends(graph.field(edge).declarer())) {
      target = RawAccess.reference(from, classes.place(edge));
    }
    return graph.isAt(to, target) ? target : null;
  }
}
