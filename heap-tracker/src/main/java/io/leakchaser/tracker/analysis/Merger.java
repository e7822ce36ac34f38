package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One bug is one finding: merges piles whose holders are in one object or keep the same objects.
 */
final class Merger implements PileMembership.Crossings {
  private static final int FEWEST_IN_COMMON = 5;

  private record Pair(PileMembership.Tally from, PileMembership.Tally to) {}

  private static final class Overlap {
    int objects;
    int weakly;
  }

  private final Map<Pair, Overlap> overlaps = new LinkedHashMap<>();
  private final Map<PileMembership.Tally, BitSet> counted = new HashMap<>();
  private final Set<PileMembership.Tally> dependent = new HashSet<>();
  private final Set<String> reported;

  /** A pile with one of these keys is a finding already, and keeps its name. */
  Merger(Set<String> reported) {
    this.reported = reported;
  }

  @Override
  public void add(PileMembership.Tally from, PileMembership.Tally to, int target, boolean weak) {
    if (from.pile.isCandidate && to.pile.isCandidate) {
      BitSet seen = counted.computeIfAbsent(from, k -> new BitSet());
      if (!seen.get(target)) {
        seen.set(target);
        Overlap overlap = overlaps.computeIfAbsent(new Pair(from, to), k -> new Overlap());
        overlap.objects++;
        overlap.weakly += weak ? 1 : 0;
      }
    }
  }

  /** Points each tally at the one that names its finding. */
  void merge(PileMembership membership) {
    List<PileMembership.Tally> findings =
        membership.tallies().stream().filter(tally -> tally.pile.isCandidate).toList();
    List<Pair> pairs = new ArrayList<>();
    overlaps.forEach(
        (pair, overlap) -> {
          long fewer = Math.min(size(pair.from()), size(pair.to()));
          if (overlap.objects
              >= Math.max(pair.from().pile.isLeak() ? FEWEST_IN_COMMON : 1, 0.3 * fewer)) {
            pairs.add(pair);
            // Cleaners and weak side tables grow only because something else keeps the referents.
            if (2 * overlap.weakly > overlap.objects) {
              dependent.add(pair.from());
            }
          }
        });
    Map<Integer, PileMembership.Tally> byOwner = new HashMap<>();
    for (PileMembership.Tally tally : findings) {
      int owner = tally.pile.holding().owner();
      if (owner != HeapGraph.NONE) {
        pairs.add(new Pair(tally, byOwner.computeIfAbsent(owner, k -> tally)));
      }
      PileMembership.Tally inner = whereSurvivorsLie(tally, membership);
      if (inner != null && inner.pile.isCandidate) {
        pairs.add(new Pair(tally, inner));
      }
    }
    pairs.forEach(pair -> join(pair.from().head, pair.to().head, findings));
  }

  private static long size(PileMembership.Tally tally) {
    return tally.pile.array == null ? tally.memberCount() : Long.MAX_VALUE;
  }

  private static PileMembership.@Nullable Tally whereSurvivorsLie(
      PileMembership.Tally tally, PileMembership membership) {
    Map<PileMembership.Tally, Integer> counts = new HashMap<>();
    for (Alive alive : tally.pile.survivors) {
      PileMembership.Tally there = membership.of(alive.object());
      if (there != null && 2 * counts.merge(there, 1, Integer::sum) > tally.pile.survivors.size()) {
        return there;
      }
    }
    return null;
  }

  private void join(
      PileMembership.Tally one, PileMembership.Tally other, List<PileMembership.Tally> all) {
    Comparator<PileMembership.Tally> fitness =
        Comparator.comparing((PileMembership.Tally tally) -> reported.contains(tally.pile.key))
            .thenComparing(tally -> !dependent.contains(tally))
            .thenComparing(tally -> tally.pile.holding().form() == Holding.Form.THREAD)
            .thenComparingLong(tally -> tally.bytes)
            .thenComparing(tally -> tally.pile.key, Comparator.reverseOrder());
    PileMembership.Tally head = fitness.compare(one, other) >= 0 ? one : other;
    for (PileMembership.Tally tally : all) {
      if (tally.head == one || tally.head == other) {
        tally.head = head;
      }
    }
  }
}
