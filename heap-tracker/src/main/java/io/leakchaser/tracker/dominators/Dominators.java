package io.leakchaser.tracker.dominators;

import io.leakchaser.tracker.graph.IntTable;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Lengauer and Tarjan's algorithm with path compression, and without recursion.
 *
 * <p>Much of a heap is a tree, where each node's dominator is its parent. The algorithm runs only
 * on the rest: the ends of the other edges, and their ancestors.
 */
public final class Dominators {
  private final Edges edges;

  // The edges of each node as a linked list: first those that leave it, later those that enter it.
  // An entry is an edge's number plus one, so that zero ends the list.
  private final IntTable firstEdge;
  private final IntTable nextEdge;

  /** Each node's number in depth-first order. The tables that follow go by that number. */
  private final IntTable numbers;

  private final IntTable nodes;
  private final IntTable ancestors;
  private final IntTable semidominators;
  private final IntTable lowest;
  private final IntTable buckets;
  private final IntTable stack;

  /** Until a node's entry is known, it links the node to the next in its bucket. */
  private final IntTable dominators;

  private Dominators(int size, int joined, Edges edges, IntFunction<IntTable> tables) {
    this.edges = edges;
    firstEdge = tables.apply(size);
    nextEdge = tables.apply(edges.size());
    numbers = tables.apply(size);
    nodes = tables.apply(joined);
    ancestors = tables.apply(joined);
    semidominators = tables.apply(joined);
    lowest = tables.apply(joined);
    buckets = tables.apply(joined);
    stack = tables.apply(joined);
    dominators = tables.apply(joined);
  }

  /**
   * Returns each node's immediate dominator, which has a lower number. Node 0 is the root.
   *
   * @param parents a spanning tree, in which each node's parent has a lower number
   * @param others the edges outside that tree; some of the tree's are added
   * @param tables gives a table of so many zeros
   */
  public static IntUnaryOperator of(
      int size, IntUnaryOperator parents, Edges others, IntFunction<IntTable> tables) {
    BitSet joined = new BitSet(size);
    joined.set(0);
    for (int edge = 0; edge < others.size(); edge++) {
      joined.set(others.from(edge));
      joined.set(others.to(edge));
    }
    for (int node = joined.length() - 1; node > 0; node = joined.previousSetBit(node - 1)) {
      int parent = parents.applyAsInt(node);
      joined.set(parent);
      others.add(parent, node);
    }
    int count = joined.cardinality();
    Dominators search = new Dominators(size, count, others, tables);
    search.numberDepthFirst();
    search.solve(count);
    IntTable numbers = search.numbers;
    IntTable nodes = search.nodes;
    IntTable dominators = search.dominators;
    return node ->
        joined.get(node) ? nodes.get(dominators.get(numbers.get(node))) : parents.applyAsInt(node);
  }

  /** Uses up the lists of edges, which leaves them empty for their second use. */
  private void numberDepthFirst() {
    listEdgesBy(edges::from);
    int count = 1;
    for (int current = 0; current > 0 || firstEdge.get(0) != 0; ) {
      int node = nodes.get(current);
      int edge = firstEdge.get(node) - 1;
      if (edge < 0) {
        current = ancestors.get(current);
        continue;
      }
      firstEdge.set(node, nextEdge.get(edge));
      int target = edges.to(edge);
      if (target != 0 && numbers.get(target) == 0) {
        numbers.set(target, count);
        nodes.set(count, target);
        ancestors.set(count, current);
        current = count++;
      }
    }
  }

  private void listEdgesBy(IntUnaryOperator end) {
    for (int edge = 0; edge < edges.size(); edge++) {
      int node = end.applyAsInt(edge);
      nextEdge.set(edge, firstEdge.get(node));
      firstEdge.set(node, edge + 1);
    }
  }

  private void solve(int count) {
    listEdgesBy(edges::to);
    for (int current = count - 1; current > 0; current--) {
      emptyBucket(current);
      int semidominator = current;
      for (int edge = firstEdge.get(nodes.get(current)); edge != 0; edge = nextEdge.get(edge - 1)) {
        int source = numbers.get(edges.from(edge - 1));
        int candidate = source <= current ? source : semidominators.get(evaluate(source, current));
        semidominator = Math.min(semidominator, candidate);
      }
      semidominators.set(current, semidominator);
      lowest.set(current, current);
      dominators.set(current, buckets.get(semidominator));
      buckets.set(semidominator, current);
    }
    emptyBucket(0);
    for (int current = 1; current < count; current++) {
      if (dominators.get(current) != semidominators.get(current)) {
        dominators.set(current, dominators.get(dominators.get(current)));
      }
    }
  }

  /** Gives each node with this semidominator its dominator, or a node that has the same one. */
  private void emptyBucket(int semidominator) {
    for (int member = buckets.get(semidominator); member != 0; ) {
      int next = dominators.get(member);
      int best = evaluate(member, semidominator);
      dominators.set(member, semidominators.get(best) < semidominator ? best : semidominator);
      member = next;
    }
  }

  /** Of a node and its ancestors numbered above {@code limit}, that of the lowest semidominator. */
  private int evaluate(int start, int limit) {
    int depth = 0;
    int top = start;
    for (; ancestors.get(top) > limit; top = ancestors.get(top)) {
      stack.set(depth++, top);
    }
    int root = ancestors.get(top);
    int best = lowest.get(top);
    while (depth > 0) {
      int node = stack.get(--depth);
      if (semidominators.get(best) < semidominators.get(lowest.get(node))) {
        lowest.set(node, best);
      } else {
        best = lowest.get(node);
      }
      ancestors.set(node, root);
    }
    return best;
  }
}
