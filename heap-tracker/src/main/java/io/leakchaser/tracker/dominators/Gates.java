package io.leakchaser.tracker.dominators;

import io.leakchaser.tracker.graph.IntTable;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Tells which of a few chosen nodes, the gates, dominates each node.
 *
 * <p>That needs no whole dominator tree. A node with only one way in shares its parent's fate, so
 * it is merged into its parent first, which leaves little of most heaps.
 */
public final class Gates {
  private Gates() {}

  /**
   * Returns for each node the last gate that all paths to it pass, which may be itself, or else 0.
   * The other arguments are those of {@link Dominators#of}.
   */
  public static IntUnaryOperator of(
      BitSet gates,
      int size,
      IntUnaryOperator parents,
      Edges others,
      IntFunction<IntTable> tables) {
    BitSet kept = (BitSet) gates.clone();
    kept.set(0);
    for (int edge = 0; edge < others.size(); edge++) {
      kept.set(others.to(edge));
    }
    int count = kept.cardinality();
    // Nodes that are kept get new numbers, by which the last two tables go.
    IntTable numbers = tables.apply(size);
    IntTable keptParents = tables.apply(count);
    IntTable lastGates = tables.apply(count);
    for (int node = 1, next = 1; node < size; node++) {
      int number = numbers.get(parents.applyAsInt(node));
      if (kept.get(node)) {
        keptParents.set(next, number);
        lastGates.set(next, gates.get(node) ? node : 0);
        number = next++;
      }
      numbers.set(node, number);
    }
    IntUnaryOperator dominators =
        Dominators.of(count, keptParents::get, renumbered(others, numbers, count, tables), tables);
    for (int number = 1; number < count; number++) {
      if (lastGates.get(number) == 0) {
        lastGates.set(number, lastGates.get(dominators.applyAsInt(number)));
      }
    }
    return node -> lastGates.get(numbers.get(node));
  }

  /** Merging makes many edges alike, and most of those are left out. */
  private static Edges renumbered(
      Edges edges, IntTable numbers, int count, IntFunction<IntTable> tables) {
    Edges fewer = new Edges(tables);
    IntTable lastSourcePlusOne = tables.apply(count);
    for (int edge = 0; edge < edges.size(); edge++) {
      int from = numbers.get(edges.from(edge));
      int to = numbers.get(edges.to(edge));
      if (from != to && lastSourcePlusOne.get(to) != from + 1) {
        lastSourcePlusOne.set(to, from + 1);
        fewer.add(from, to);
      }
    }
    return fewer;
  }
}
