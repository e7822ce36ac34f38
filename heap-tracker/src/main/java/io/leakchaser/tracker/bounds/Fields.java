package io.leakchaser.tracker.bounds;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import org.jspecify.annotations.Nullable;

/** Reads an object's settings. A field that another version of its library lacks is no error. */
record Fields(HeapGraph graph, int object) {
  static final long ABSENT = -1;

  boolean has(String name) {
    return object != HeapGraph.NONE && graph.classOf(object).field(name) != null;
  }

  Fields at(String name) {
    return new Fields(graph, has(name) ? graph.reference(object, name) : HeapGraph.NONE);
  }

  long number(String name) {
    try {
      return has(name) ? graph.number(object, name) : ABSENT;
    } catch (IllegalArgumentException notIntegral) {
      return ABSENT;
    }
  }

  @Nullable String text() {
    return graph.string(object);
  }

  long length() {
    return object != HeapGraph.NONE && graph.classOf(object).isArray()
        ? graph.length(object)
        : ABSENT;
  }

  boolean isA(String nameEnd) {
    return declarer(nameEnd) != null;
  }

  /** The object's class or superclass whose name ends so. */
  @Nullable HeapClass declarer(String nameEnd) {
    HeapClass type = object == HeapGraph.NONE ? null : graph.classOf(object);
    while (type != null && !type.name().endsWith(nameEnd)) {
      type = type.superclass();
    }
    return type;
  }
}
