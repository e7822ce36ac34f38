package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.hprof.HeapClass;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.hprof.HeapField;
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
    HeapDump dump = tree.dump();
    int stride = 1 + pile.survivors.size() / ENOUGH_SURVIVORS;
    Map<Integer, Map<Integer, Set<Double>>> occasionsBySlot = new HashMap<>();
    for (int i = 0; i < pile.survivors.size(); i += stride) {
      Alive alive = pile.survivors.get(i);
      int slot = outermostSlot(alive.object(), pile, tree);
      if (slot == HeapDump.NONE) {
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
            || slots.keySet().stream().anyMatch(slot -> linksToItsOwnKind(slot, dump));
    if (gathers || tree.edge(array) < 0) {
      return null;
    }
    HeapField field = dump.field(tree.edge(array));
    return new Group.Slots(field.declarer().name(), field.name(), dump.length(array));
  }

  /** The element of the first array on the way from the holder to an object. */
  private static int outermostSlot(int object, Pile pile, PathTree tree) {
    int slot = HeapDump.NONE;
    int at = object;
    for (int depth = 0; !pile.tops.contains(at); depth++) {
      if (depth == DEEPEST || tree.parent(at) == HeapDump.NONE) {
        return HeapDump.NONE;
      }
      slot = tree.edge(at) == HeapDump.ELEMENT ? at : slot;
      at = tree.parent(at);
    }
    return slot;
  }

  private static boolean linksToItsOwnKind(int object, HeapDump dump) {
    HeapClass type = dump.classOf(object);
    boolean[] found = {type.isObjectArray()};
    dump.forEachReference(object, (field, target) -> found[0] |= dump.classOf(target) == type);
    return found[0];
  }
}
