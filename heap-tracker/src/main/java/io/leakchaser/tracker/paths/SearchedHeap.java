package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Layout;
import java.util.BitSet;
import java.util.Set;

/** A graph with the path to each live object: all that the holder rule and a census need. */
public record SearchedHeap(HeapGraph graph, Roles roles, PathTree tree, Layout layout) {
  /** Dead weak entries are searched past again only if they keep one of so many objects. */
  private static final int WITNESSES = 1_000;

  /** A walk reads few referents, so it tells no weak entry to be dead. A census does, by counts. */
  public static SearchedHeap ofWalk(HeapGraph graph, Set<String> collections, Layout layout) {
    Roles roles = new Roles(graph, collections);
    return new SearchedHeap(graph, roles, PathSearch.runThroughAll(graph, roles), layout);
  }

  /** Also follows the entries that were dead before the dump's own collection. */
  public static SearchedHeap ofDump(HeapGraph graph, Set<String> collections, Layout layout) {
    Roles roles = new Roles(graph, collections);
    BitSet witnesses = new BitSet();
    for (long object = 0; object < graph.size(); object += 1 + graph.size() / WITNESSES) {
      witnesses.set((int) object);
    }
    return new SearchedHeap(
        graph, roles, PathSearch.runThroughUnpurged(graph, roles, witnesses), layout);
  }

  public long bytesOf(int object) {
    return graph.shallowSize(object, layout);
  }

  public Fields fieldsOf(int object) {
    return graph.fields(object, tree);
  }
}
