package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.dominators.Edges;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/** One bug is one finding: merges piles that keep the same objects, or are ends of one chain. */
final class PileMerger {
  /** Another holder must refer to this share of a pile's memory, in at least a few objects. */
  private static final double SHARED = 0.3;

  private static final int FEWEST_SHARED = 4;
  private static final int SAMPLES_FOR_EACH_PILE = 128;
  private static final int MOST_REFERRERS = 4;
  private static final int MOST_SAMPLES_FOR_EACH_PILE = 4_000;

  /** A reference into a pile from outside, which stands for so many of the pile's bytes. */
  private record Crossing(int from, int to, double bytes) {}

  private final SearchedDump heap;
  private final PileOwnership ownership;
  private final Map<String, HolderPile> byKey = new HashMap<>();

  private PileMerger(SearchedDump heap, PileOwnership ownership) {
    this.heap = heap;
    this.ownership = ownership;
    ownership.piles().forEach(pile -> byKey.put(pile.key, pile));
  }

  static void merge(SearchedDump heap, PileOwnership ownership, Edges crossReferences) {
    PileMerger merger = new PileMerger(heap, ownership);
    merger.sample(crossReferences).forEach(merger::findCoHolders);
    Map<List<Integer>, HolderPile> chains = new HashMap<>();
    for (HolderPile pile : ownership.piles()) {
      merger.findDependence(pile);
      // Shortest paths reach the old half of a list from its head and the young half from its tail.
      for (Holding holding : pile.holdings) {
        HeapClass link = holding.link();
        if (link != null && holding.owner() != HeapGraph.NONE) {
          chains.computeIfAbsent(List.of(holding.owner(), link.index()), k -> pile).merge(pile);
        }
      }
    }
  }

  /** Whether a reference is taken depends on its target alone, so all holders are asked alike. */
  private Map<HolderPile, List<Crossing>> sample(Edges edges) {
    Map<HolderPile, List<Crossing>> crossings = new LinkedHashMap<>();
    Map<Integer, Integer> referrers = new HashMap<>();
    for (int edge = 0; edge < edges.size(); edge++) {
      int from = edges.from(edge);
      int to = edges.to(edge);
      HolderPile pile = ownership.pileOf(to);
      if (pile == null || ownership.areInOnePile(from, to) || ownership.isTrunk(to)) {
        continue;
      }
      double step = (double) pile.bytes / SAMPLES_FOR_EACH_PILE;
      double bytes =
          Math.min((double) ownership.bytesBelow(to), pile.bytes * SHARED / FEWEST_SHARED);
      if (new SplittableRandom(to).nextDouble() * step < bytes) {
        List<Crossing> some = crossings.computeIfAbsent(pile, absent -> new ArrayList<>());
        if (some.size() < MOST_SAMPLES_FOR_EACH_PILE
            && referrers.merge(to, 1, Integer::sum) <= MOST_REFERRERS) {
          some.add(new Crossing(from, to, Math.max(bytes, step)));
        }
      }
    }
    return crossings;
  }

  private void findCoHolders(HolderPile pile, List<Crossing> crossings) {
    if (!areEnough(crossings, pile)) {
      return;
    }
    Map<HolderPile, List<Crossing>> fromPiles = new LinkedHashMap<>();
    List<Crossing> others = new ArrayList<>();
    for (Crossing crossing : crossings) {
      HolderPile source = ownership.pileOf(crossing.from());
      boolean crowd = source != null && source.isCrowd();
      (crowd ? fromPiles.computeIfAbsent(source, k -> new ArrayList<>()) : others).add(crossing);
    }
    heap.holders
        .of(others, crossing -> heap.objectAt(crossing.from()))
        .forEach(
            (holding, some) -> {
              HolderPile source = byKey.get(holding.holder());
              if (source != null) {
                fromPiles.computeIfAbsent(source, k -> new ArrayList<>()).addAll(some);
              } else if (areEnough(some, pile)) {
                pile.coHolders.add(holding);
              }
            });
    fromPiles.forEach(
        (source, some) -> {
          if (areEnough(some, pile)) {
            pile.merge(source);
          }
        });
  }

  private static boolean areEnough(List<Crossing> crossings, HolderPile pile) {
    Set<Integer> seen = new HashSet<>();
    double bytes = 0;
    for (Crossing crossing : crossings) {
      bytes += seen.add(crossing.to()) ? crossing.bytes() : 0;
    }
    return bytes >= SHARED * pile.bytes;
  }

  /** Cleaners and weak side tables grow only because something else keeps the referents. */
  private void findDependence(HolderPile pile) {
    Contents contents = pile.contents;
    long members = contents.members.values().stream().mapToLong(t -> t.count).max().orElse(0);
    if (2 * contents.referenceCount < members) {
      return;
    }
    Map<HolderPile, Integer> counts = new HashMap<>();
    for (int reference : contents.references) {
      int referent = heap.dump.reference(reference, "referent");
      HolderPile keeper =
          referent == HeapGraph.NONE ? null : ownership.pileOf(heap.tree.rank(referent));
      if (keeper != null
          && !keeper.equals(pile)
          && 2 * counts.merge(keeper, 1, Integer::sum) > contents.references.size()) {
        pile.dependsOn = keeper;
      }
    }
  }
}
