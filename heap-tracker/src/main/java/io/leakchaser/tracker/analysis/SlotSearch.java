package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.PathTree;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for one array whose slots bound a pile: a direct-mapped cache, or a ring in its first lap.
 */
final class SlotSearch {
  private static final int ENOUGH_SURVIVORS = 2_000;
  private static final int DEEPEST = 16;

  private SlotSearch() {}

  static Group.@Nullable Slots of(Pile pile, PathTree tree) {
    if (pile.array != null || pile.holding().link() != null) {
      return null;
    }
    HeapGraph graph = tree.graph();
    int stride = 1 + pile.survivors.size() / ENOUGH_SURVIVORS;
    Map<Integer, Map<Integer, Set<Double>>> occasionsBySlot = new HashMap<>();
    for (int i = 0; i < pile.survivors.size(); i += stride) {
      Alive alive = pile.survivors.get(i);
      int slot = outermostSlot(alive.object(), pile, tree);
      if (slot == HeapGraph.NONE) {
        return null;
      }
      occasionsBySlot
          .computeIfAbsent(tree.parent(slot), k -> new HashMap<>())
          .computeIfAbsent(slot, k -> new HashSet<>())
          .add(alive.occasion());
    }
    if (occasionsBySlot.size() != 1) {
      return null;
    }
    int array = occasionsBySlot.keySet().iterator().next();
    Map<Integer, Set<Double>> slots = occasionsBySlot.values().iterator().next();
    // A slot that gathers objects, as a bucket or a shard does, has no bound.
    boolean gathers =
        slots.values().stream().mapToInt(Set::size).average().orElse(0) > 2
            || slots.keySet().stream().anyMatch(slot -> linksToItsOwnKind(slot, graph));
    if (gathers || tree.edge(array) < 0) {
      return null;
    }
    HeapField field = graph.field(tree.edge(array));
    return new Group.Slots(field.declarer().name(), field.name(), graph.length(array));
  }

  /** The element of the first array on the way from the holder to an object. */
  private static int outermostSlot(int object, Pile pile, PathTree tree) {
    int slot = HeapGraph.NONE;
    int at = object;
    for (int depth = 0; !pile.tops.contains(at); depth++) {
      if (depth == DEEPEST || tree.parent(at) == HeapGraph.NONE) {
        return HeapGraph.NONE;
      }
      slot = tree.edge(at) == HeapGraph.ELEMENT ? at : slot;
      at = tree.parent(at);
    }
    return slot;
  }

  private static boolean linksToItsOwnKind(int object, HeapGraph graph) {
    HeapClass type = graph.classOf(object);
    boolean[] found = {type.isObjectArray()};
    graph.forEachReference(object, (field, target) -> found[0] |= graph.classOf(target) == type);
    return found[0];
  }
}
