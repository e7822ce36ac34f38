package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.report.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the JDK's static fields in a dump say about the JVM that wrote it. */
final class DumpedJvm {
  private static final Layout USUAL = new Layout(12, 4);
  private static final int MOST_PROPERTIES = 100_000;

  private DumpedJvm() {}

  /** An array's elements start after the header and the length, rounded up to their own size. */
  static Layout layout(HeapDump graph) {
    for (String name : List.of("jdk.internal.misc.Unsafe", "sun.misc.Unsafe")) {
      int unsafe = classNamed(graph, name);
      long referenceBytes = numberOrZero(graph, unsafe, "ARRAY_OBJECT_INDEX_SCALE");
      long firstElement = numberOrZero(graph, unsafe, "ARRAY_INT_BASE_OFFSET");
      if ((referenceBytes == 4 || referenceBytes == 8) && firstElement >= 12) {
        return new Layout((int) Math.min(16, firstElement - Integer.BYTES), (int) referenceBytes);
      }
    }
    return USUAL;
  }

  static Origin origin(HeapDump dump) {
    int properties = follow(dump, classNamed(dump, "java.lang.System"), "props");
    return Origin.of(strings(dump, properties)::get, dump.time());
  }

  /** The limit of direct memory is the heap's maximum, unless it was set. Then this is null. */
  static @Nullable Long heapLimit(HeapDump dump) {
    for (String name : List.of("jdk.internal.misc.VM", "sun.misc.VM")) {
      int vm = classNamed(dump, name);
      long limit = numberOrZero(dump, vm, "directMemory");
      String set = strings(dump, follow(dump, vm, "savedProps")).get("sun.nio.MaxDirectMemorySize");
      if (limit > 0 && (set == null || set.equals("-1"))) {
        return limit;
      }
    }
    return null;
  }

  /** The path of the jar or folder from which a class was loaded; empty if that is not known. */
  static String sourceOf(HeapDump dump, HeapClass type) {
    StringBuilder path = new StringBuilder();
    dump.forEachReference(
        type.object(),
        (field, target) -> {
          String found = dump.string(follow(dump, target, "codesource", "location", "path"));
          path.append(field == HeapGraph.CLASS_DATA && found != null ? found : "");
        });
    return path.toString();
  }

  /** The value of an integral field, or zero if the object is NONE or has no such field. */
  private static long numberOrZero(HeapDump graph, int object, String field) {
    try {
      boolean absent =
          object == HeapGraph.NONE
              || (graph.asClass(object) == null
                  && graph.classOf(object).field(field, false) == null);
      return absent ? 0 : graph.number(object, field);
    } catch (IllegalArgumentException notIntegral) {
      return 0;
    }
  }

  /** Follows fields in turn, up to the first that is null or absent. */
  private static int follow(HeapDump graph, int object, String... fields) {
    int at = object;
    for (int i = 0; i < fields.length && at != HeapGraph.NONE; i++) {
      at = graph.reference(at, fields[i]);
    }
    return at;
  }

  /** Of a HashMap, or of Properties: a Hashtable in JDK 8, and later around a ConcurrentHashMap. */
  private static Map<String, @Nullable String> strings(HeapDump graph, int properties) {
    int map = follow(graph, properties, "map");
    int table = follow(graph, map == HeapGraph.NONE ? properties : map, "table");
    Map<String, @Nullable String> values = new HashMap<>();
    if (table == HeapGraph.NONE || !graph.classOf(table).isObjectArray()) {
      return values;
    }
    int left = MOST_PROPERTIES;
    for (int i = 0; i < graph.length(table); i++) {
      int entry = graph.element(table, i);
      for (; entry != HeapGraph.NONE && left-- > 0; entry = graph.reference(entry, "next")) {
        String key = graph.string(graph.reference(entry, "key"));
        if (key != null) {
          values.put(
              key, graph.string(graph.reference(entry, map == HeapGraph.NONE ? "value" : "val")));
        }
      }
    }
    return values;
  }

  private static int classNamed(HeapDump graph, String name) {
    return graph.classes().stream()
        .filter(type -> type.name().equals(name))
        .mapToInt(HeapClass::object)
        .findFirst()
        .orElse(HeapGraph.NONE);
  }
}
