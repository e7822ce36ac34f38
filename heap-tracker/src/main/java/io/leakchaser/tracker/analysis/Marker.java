package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import java.lang.ref.Reference;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Leads the analysis to the suspects. It must be reachable while the snapshot is taken. */
@SuppressWarnings("UnusedVariable") // The fields are read in the snapshot.
public final class Marker {
  private final long number;
  private final Reference<?>[] objects;
  private final @Nullable Reference<?>[] deadlines;

  /** Both arrays are in the order of the suspects. A deadline is the death of its referent. */
  public Marker(long number, Reference<?>[] objects, @Nullable Reference<?>[] deadlines) {
    this.number = number;
    this.objects = objects;
    this.deadlines = deadlines;
  }

  static int find(HeapGraph graph, long number) {
    BitSet markers = new BitSet();
    graph.classes().stream()
        .filter(type -> type.name().equals(Marker.class.getName()))
        .forEach(type -> markers.set(type.index()));
    for (int object = 0; object < graph.size(); object++) {
      if (markers.get(graph.classOf(object).index()) && graph.number(object, "number") == number) {
        return object;
      }
    }
    throw new IllegalStateException("the snapshot lacks the list of suspects");
  }

  static int[] referents(HeapGraph graph, int marker, String field) {
    int array = graph.reference(marker, field);
    return IntStream.range(0, graph.length(array))
        .map(index -> graph.element(array, index))
        .map(
            reference ->
                reference == HeapGraph.NONE ? reference : graph.reference(reference, "referent"))
        .toArray();
  }
}
