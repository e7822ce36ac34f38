package io.leakchaser.tracker.census;

import io.leakchaser.tracker.bounds.ThreadPools;
import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Running threads and generated classes by their kind. They have no field to blame. */
final class Crowds {
  /** Fewer classes of one kind in one loader are no crowd. */
  private static final int FEWEST_CLASSES = 12;

  private final SearchedHeap heap;
  private final Rows rows;
  private final Map<Integer, String> origins;
  private final Map<String, String> originsByKind = new HashMap<>();
  private final Set<Long> pools = new HashSet<>();

  /** The origins are the methods that created the threads, where they are known. */
  Crowds(SearchedHeap heap, Rows rows, Map<Integer, String> origins) {
    this.heap = heap;
    this.rows = rows;
    this.origins = origins;
    // Of many threads only some are sampled, and the others go with those of their name.
    for (Map.Entry<Integer, String> known : origins.entrySet()) {
      if (heap.tree().isRunningThread(known.getKey())) {
        originsByKind.put(kindOf(known.getKey(), heap.fieldsOf(known.getKey())), known.getValue());
      }
    }
  }

  private String kindOf(int thread, Fields fields) {
    return StableNames.withoutNumbers(
        heap.graph().classOf(thread).stableName() + " " + fields.threadName());
  }

  Row addThread(int thread) {
    Fields fields = heap.fieldsOf(thread);
    String kind = origins.get(thread);
    if (kind == null) {
      String byName = kindOf(thread, fields);
      kind = originsByKind.getOrDefault(byName, byName);
    }
    Row row = rows.named(Holding.THREADS, kind, Holding.Form.THREAD, false);
    Fields pool = ThreadPools.boundedPoolOf(fields);
    row.owners += pool.type() == null || pools.add(pool.identity()) ? 1 : 0;
    add(row, thread);
    return row;
  }

  /** Gives the row of each class object that is one of a crowd. */
  Map<Integer, Row> addClasses() {
    Map<String, List<HeapClass>> byKind = new HashMap<>();
    for (HeapClass type : heap.graph().classes()) {
      // The JDK makes and unloads the classes of method handles as it needs them.
      if (!type.kind().equals(type.name())
          && !type.name().startsWith("java.lang.invoke.")
          && isLoaded(type)) {
        String kind = type.kind() + Row.SEPARATOR + type.loader();
        List<HeapClass> alike = byKind.get(kind);
        if (alike == null) {
          alike = new ArrayList<>(2);
          byKind.put(kind, alike);
        }
        alike.add(type);
      }
    }
    Map<Integer, Row> crowded = new HashMap<>();
    for (List<HeapClass> alike : byKind.values()) {
      if (alike.size() >= FEWEST_CLASSES) {
        Row row = rows.named(Holding.CLASSES, alike.get(0).kind(), Holding.Form.CLASSES, true);
        row.owners++;
        for (HeapClass type : alike) {
          add(row, type.object());
          crowded.put(type.object(), row);
        }
      }
    }
    return crowded;
  }

  private boolean isLoaded(HeapClass type) {
    return type.object() != HeapGraph.NONE
        && (heap.tree().isAlive(type.object()) || heap.tree().isAlive(type.loader()));
  }

  private void add(Row row, int object) {
    row.entries++;
    row.wasReadAt(object);
    row.classes().add(heap.graph().classOf(object), false, 1, object);
  }
}
