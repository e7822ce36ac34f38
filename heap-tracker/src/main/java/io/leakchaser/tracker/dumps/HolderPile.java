package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What one holder keeps in one dump: the objects whose shortest paths lead through it last. */
final class HolderPile {
  /** The same in each dump: the holder or, for threads, their kind. */
  final String key;

  /** The largest first. */
  final List<Holding> holdings = new ArrayList<>();

  /** The size of those objects, whether or not something else keeps them too. */
  long bytes;

  final Contents contents = new Contents();

  /** Holders of the same objects that are too small to have a pile. */
  final List<Holding> coHolders = new ArrayList<>();

  /** The pile that keeps the referents, where this one is a side table of weak references. */
  @Nullable HolderPile dependsOn;

  /** The piles that are one finding with this one, itself included. They share the list. */
  List<HolderPile> merged = new ArrayList<>(List.of(this));

  HolderPile(String key) {
    this.key = key;
  }

  Holding holding() {
    return holdings.get(0);
  }

  /** The last of the holdings on an object's path. */
  Holding holdingOf(int object, PathTree tree) {
    Map<Integer, Holding> byTarget = new HashMap<>();
    holdings.forEach(holding -> byTarget.putIfAbsent(holding.target(), holding));
    int at = object;
    while (at != HeapGraph.NONE && !byTarget.containsKey(at)) {
      at = tree.parent(at);
    }
    return byTarget.getOrDefault(at, holding());
  }

  /** Threads and classes cost memory outside the heap, so their number is what counts. */
  boolean isCrowd() {
    return holding().form() == Holding.Form.THREAD || holding().form() == Holding.Form.CLASSES;
  }

  void merge(HolderPile other) {
    if (!merged.contains(other)) {
      List<HolderPile> joining = other.merged;
      merged.addAll(joining);
      joining.forEach(pile -> pile.merged = merged);
    }
  }

  /** Of merged piles, the greatest by this order names the finding. */
  static Comparator<HolderPile> fitness(ToLongFunction<HolderPile> size) {
    return Comparator.comparing(
            (HolderPile pile) -> pile.dependsOn == null || !pile.merged.contains(pile.dependsOn))
        .thenComparing(pile -> pile.holding().form() == Holding.Form.THREAD)
        .thenComparingLong(size)
        .thenComparing(pile -> pile.key, Comparator.reverseOrder());
  }
}
