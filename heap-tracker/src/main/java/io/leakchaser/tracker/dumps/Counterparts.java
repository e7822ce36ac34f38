package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the later dump's holdings in the earlier one, by following the same fields. The holder rule
 * may name one container differently in each, from another sample or a shorter path, and all of the
 * container would then pass for growth.
 */
final class Counterparts {
  private static final int MOST_FIELDS = 32;

  private final SearchedDump earlier;
  private final SearchedDump later;

  /** NONE for a name that several loaders have defined. */
  private final Map<String, Integer> earlierClasses = new HashMap<>();

  /** By their targets in the earlier dump. */
  private final Map<Integer, Holding> found = new LinkedHashMap<>();

  Counterparts(SearchedDump earlier, SearchedDump later, List<HolderPile> laterPiles) {
    this.earlier = earlier;
    this.later = later;
    for (HeapClass type : earlier.dump.classes()) {
      earlierClasses.merge(type.name(), type.object(), (one, other) -> HeapGraph.NONE);
    }
    laterPiles.stream()
        .filter(pile -> !pile.isCrowd())
        .forEach(pile -> pile.holdings.forEach(this::find));
  }

  private void find(Holding holding) {
    int target = counterpart(holding.target(), MOST_FIELDS);
    if (earlier.tree.isAlive(target)) {
      found.putIfAbsent(
          target,
          new Holding(
              holding.holder(), HeapGraph.NONE, target, null, holding.form(), holding.inJdk()));
    }
  }

  /** NONE unless fields alone lead from a static to the object: an index says nothing. */
  private int counterpart(int object, int fieldsLeft) {
    HeapClass type = later.dump.asClass(object);
    if (type != null) {
      return earlierClasses.getOrDefault(type.name(), HeapGraph.NONE);
    }
    int edge = later.tree.edge(object);
    int owner =
        edge < 0 || fieldsLeft == 0
            ? HeapGraph.NONE
            : counterpart(later.tree.parent(object), fieldsLeft - 1);
    return owner == HeapGraph.NONE
        ? HeapGraph.NONE
        : earlier.dump.reference(owner, later.dump.field(edge).name());
  }

  /** The earlier dump's piles, with what was found here under the later dump's names. */
  List<HolderPile> complete(List<HolderPile> nominated) {
    Map<String, HolderPile> piles = new LinkedHashMap<>();
    for (HolderPile pile : nominated) {
      if (!pile.isCrowd()) {
        pile.holdings.removeIf(holding -> found.containsKey(holding.target()));
      }
      if (!pile.holdings.isEmpty()) {
        piles.put(pile.key, pile);
      }
    }
    found
        .values()
        .forEach(
            holding ->
                piles.computeIfAbsent(holding.holder(), HolderPile::new).holdings.add(holding));
    return List.copyOf(piles.values());
  }
}
