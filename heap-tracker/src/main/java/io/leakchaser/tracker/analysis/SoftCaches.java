package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.PathTree;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Recognises a map most of whose values are kept only softly. Its few live entries are those that
 * something else happens to use now, so their births say nothing about the map.
 */
final class SoftCaches {
  /** A live entry is a node, a soft reference and a key of about two objects. A dead one is one. */
  private static final int OBJECTS_OF_A_LIVE_ENTRY = 4;

  /** An entry lies no deeper than this below its map's field. */
  private static final int MOST_STEPS = 16;

  private final HeapGraph graph;
  private final IntUnaryOperator descendants;
  private final Map<Integer, Integer> deadEntriesByTop = new HashMap<>();

  SoftCaches(PathTree tree, Collection<Pile> piles, IntUnaryOperator descendants) {
    graph = tree.graph();
    this.descendants = descendants;
    Set<Integer> tops =
        piles.stream().flatMap(pile -> pile.tops.stream()).collect(Collectors.toSet());
    tree.deadEntries()
        .filter(this::hasSoftValue)
        .forEach(
            entry ->
                Stream.iterate(entry, object -> object != HeapGraph.NONE, tree::parent)
                    .limit(MOST_STEPS)
                    .filter(tops::contains)
                    .findFirst()
                    .ifPresent(top -> deadEntriesByTop.merge(top, 1, Integer::sum)));
  }

  private boolean hasSoftValue(int entry) {
    return Stream.of("value", "val")
        .mapToInt(field -> graph.reference(entry, field))
        .anyMatch(
            value ->
                value != HeapGraph.NONE
                    && graph.classOf(value).isOrExtends("java.lang.ref.SoftReference"));
  }

  boolean includes(Pile pile) {
    long dead = pile.tops.stream().mapToLong(top -> deadEntriesByTop.getOrDefault(top, 0)).sum();
    long all = pile.objectCount(descendants);
    return dead * OBJECTS_OF_A_LIVE_ENTRY > all - dead;
  }
}
