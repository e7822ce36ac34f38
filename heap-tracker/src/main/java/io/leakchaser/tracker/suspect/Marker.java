package io.leakchaser.tracker.suspect;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.hprof.HeapDump;
import java.lang.ref.Reference;
import java.util.BitSet;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Leads the analysis to the suspects. It must be reachable while the snapshot is taken. */
@SuppressWarnings("UnusedVariable") // The fields are read in the snapshot.
public final class Marker {
  /** A check that has run out of time may still hold an earlier marker. */
  private final long number = System.nanoTime();

  private final Reference<?>[] objects;
  private final @Nullable Reference<?>[] deadlines;
  private final String testClass;

  /** Both arrays are in the order of the suspects. A deadline is the death of its referent. */
  public Marker(Reference<?>[] objects, @Nullable Reference<?>[] deadlines, String testClass) {

    this.objects = objects;
    this.deadlines = deadlines;
    this.testClass = testClass;
  }

  /**
   * Where the suspects are in the graph, in their order.
   *
   * @param deadlines the objects whose deaths are the deadlines
   * @param testClass empty outside a leak test
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Located(int[] objects, int[] deadlines, String testClass) {}

  /** Finds the suspects of the latest marker in a snapshot. */
  public static Located locate(HeapDump graph) {
    int marker = find(graph);
    return new Located(
        referents(graph, marker, "objects"),
        referents(graph, marker, "deadlines"),
        String.valueOf(graph.string(graph.reference(marker, "testClass"))));
  }

  private static int find(HeapDump graph) {
    BitSet markers = new BitSet();
    graph.classes().stream()
        .filter(type -> type.name().equals(Marker.class.getName()))
        .forEach(type -> markers.set(type.index()));
    return IntStream.range(0, graph.size())
        .filter(object -> markers.get(graph.classOf(object).index()))
        .boxed()
        .max(Comparator.comparing(marker -> graph.number(marker, "number")))
        .orElseThrow(() -> new IllegalStateException("the snapshot lacks the list of suspects"));
  }

  private static int[] referents(HeapDump graph, int marker, String field) {
    int array = graph.reference(marker, field);
    return IntStream.range(0, graph.length(array))
        .map(index -> graph.element(array, index))
        .map(
            reference ->
                reference == HeapGraph.NONE ? reference : graph.reference(reference, "referent"))
        .toArray();
  }
}
