package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.dominators.Edges;
import io.leakchaser.tracker.dominators.Gates;
import io.leakchaser.tracker.graph.IntTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/**
 * The memory that each finding's holders retain, apart from what a holder below them does.
 *
 * <p>A dominator tree tells what one object retains, but a finding may have several holders, and
 * something else may point into the middle of a container. So each finding's holders and containers
 * are first made into one node, its gate: the first of them takes the references to all the others.
 */
final class RetainedSizes {
  private final SearchedDump heap;

  /** The first of the piles that are merged into each finding. */
  private final List<HolderPile> findings = new ArrayList<>();

  private final Map<HolderPile, Integer> numbers = new HashMap<>();

  /** For each object that is gated, its finding's position in the list plus one. */
  private final IntTable keepers;

  private final BitSet gated = new BitSet();
  private final int[] gates;
  private final long[] bytes;

  /** Uses up the cross references. */
  RetainedSizes(SearchedDump heap, PileOwnership ownership, Edges crossReferences) {
    this.heap = heap;
    keepers = heap.newTable();
    for (HolderPile pile : ownership.piles()) {
      if (!numbers.containsKey(pile)) {
        findings.add(pile);
        pile.merged.forEach(part -> numbers.put(part, findings.size()));
      }
    }
    gates = new int[findings.size() + 1];
    bytes = new long[gates.length];
    ownership.trunks().forEach(rank -> gate(rank, Objects.requireNonNull(ownership.pileOf(rank))));
    for (HolderPile pile : ownership.piles()) {
      pile.coHolders.forEach(holding -> gate(heap.tree.rank(holding.target()), pile));
    }
    redirect(crossReferences, ownership);
    BitSet ranks = new BitSet();
    Arrays.stream(gates).forEach(ranks::set);
    IntUnaryOperator lastGates =
        Gates.of(ranks, heap.lastRank() + 1, this::parentOf, crossReferences, heap.dump::newTable);
    for (int rank = 1; rank <= heap.lastRank(); rank++) {
      bytes[keepers.get(lastGates.applyAsInt(rank))] += heap.bytesAt(rank);
    }
  }

  private void gate(int rank, HolderPile pile) {
    if (!gated.get(rank)) {
      int number = numberOf(pile);
      gated.set(rank);
      keepers.set(rank, number);
      gates[number] = gates[number] == 0 ? rank : Math.min(gates[number], rank);
    }
  }

  /** A reference between the holders of one finding takes nothing away from it. */
  private void redirect(Edges edges, PileOwnership ownership) {
    BitSet ofCoHolders = new BitSet();
    ownership.piles().forEach(pile -> pile.coHolders.forEach(one -> ofCoHolders.set(one.target())));
    heap.tree.addDescendants(ofCoHolders);
    for (int edge = 0; edge < edges.size(); edge++) {
      int from = edges.from(edge);
      int to = edges.to(edge);
      HolderPile pile = ownership.pileOf(to);
      if (gated.get(to)) {
        edges.redirect(edge, gates[keepers.get(to)]);
      } else if (pile != null && !ownership.areInOnePile(from, to)) {
        HolderPile source = ownership.pileOf(from);
        if ((source != null && pile.merged.contains(source))
            || (!pile.coHolders.isEmpty() && ofCoHolders.get(heap.objectAt(from)))) {
          edges.redirect(edge, gates[numberOf(pile)]);
        }
      }
    }
    gated.stream()
        .filter(rank -> keepers.get(heap.parentOf(rank)) != keepers.get(rank))
        .forEach(rank -> edges.add(heap.parentOf(rank), gates[keepers.get(rank)]));
  }

  private int parentOf(int rank) {
    int gate = gated.get(rank) ? gates[keepers.get(rank)] : rank;
    return gate == rank ? heap.parentOf(rank) : gate;
  }

  /** What a pile retains together with those that it is merged with. */
  long of(HolderPile pile) {
    return bytes[numberOf(pile)];
  }

  private int numberOf(HolderPile pile) {
    return Objects.requireNonNull(numbers.get(pile));
  }
}
