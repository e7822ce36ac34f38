package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.dominators.Edges;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.paths.PathTree;
import java.util.BitSet;

/** Lists the strong references that are on no shortest path, and so make objects shared. */
final class CrossReferences implements ReferenceVisitor {
  private final SearchedDump heap;
  private final Edges edges;

  /** What a static field of a permanent class holds, and the roots: no path can matter more. */
  private final BitSet pinned = new BitSet();

  /** From here on, only running methods and the JVM itself keep the objects. */
  private int firstLocal = Integer.MAX_VALUE;

  private int from;
  private int lastTarget;

  private CrossReferences(SearchedDump heap) {
    this.heap = heap;
    edges = new Edges(heap.dump::newTable);
    for (int rank = 1; rank <= heap.lastRank(); rank++) {
      int parent = heap.parentOf(rank);
      int edge = heap.tree.edgeAt(rank - 1);
      if (edge == PathTree.LOCAL) {
        firstLocal = Math.min(firstLocal, rank);
      }
      if (parent == 0
          || (edge >= 0 && heap.dump.field(edge).isStatic() && heap.parentOf(parent) == 0)) {
        pinned.set(heap.objectAt(rank));
      }
    }
  }

  static Edges of(SearchedDump heap) {
    CrossReferences list = new CrossReferences(heap);
    PathTree tree = heap.tree;
    // In the order of the file, which a dump larger than the memory is read fastest in.
    for (int object = 0; object < heap.dump.size(); object++) {
      if (tree.isAlive(object)
          && (tree.branchesOut(object) || !list.pinned.get(heap.dump.classOf(object).object()))) {
        list.from = tree.rank(object);
        list.lastTarget = object;
        heap.dump.forEachReference(object, list);
      }
    }
    return list.edges;
  }

  @Override
  public void visit(int field, int target) {
    if (target == lastTarget || pinned.get(target) || heap.roles.isWeak(field)) {
      return;
    }
    lastTarget = target;
    int to = heap.tree.rank(target);
    // A method that is at work on a map, as when the heap ran out, does not share in keeping it.
    boolean inPassing = from >= firstLocal && to < firstLocal;
    if (to != 0 && !inPassing && heap.parentOf(to) != from) {
      edges.add(from, to);
    }
  }
}
