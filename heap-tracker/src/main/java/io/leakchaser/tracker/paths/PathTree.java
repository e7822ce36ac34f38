package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Root;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every strongly reachable object with its shortest path, in the order of the search. */
public final class PathTree implements HeapGraph.Ancestry {
  /** The edge from a thread to a local variable of one of its methods. */
  public static final int LOCAL = -10;

  /** What leads to a root. */
  public static final int NO_EDGE = -11;

  private final HeapGraph graph;

  // By position in the order, so that a pass in that order reads them straight through.
  private final IntTable order;

  private final IntTable edges;

  private final IntTable parentRanks;

  /** One more than the position in the order; zero for what is not reached. */
  private final IntTable ranks;

  final BitSet dead = new BitSet();

  final BitSet branchingOut = new BitSet();
  final Map<Integer, Root> roots = new HashMap<>();
  private int size;

  PathTree(HeapGraph graph) {
    this.graph = graph;
    parentRanks = graph.newTable();
    edges = graph.newTable();
    order = graph.newTable();
    ranks = graph.newTable();
  }

  /** The parent's rank is zero for a root. */
  void add(int object, int parentRank, int edge) {
    parentRanks.set(size, parentRank);
    edges.set(size, edge);
    order.set(size++, object);
    ranks.set(object, size);
  }

  void clear() {
    if (size > 0) {
      ranks.clear();
    }
    dead.clear();

    branchingOut.clear();
    roots.clear();
    size = 0;
  }

  public HeapGraph graph() {
    return graph;
  }

  public int size() {
    return size;
  }

  /** Every object comes after its parent. */
  public int at(int position) {
    return order.get(position);
  }

  public int rank(int object) {
    return ranks.get(object);
  }

  boolean isReached(int object) {
    return object != HeapGraph.NONE && ranks.get(object) != 0;
  }

  /** A dead reference or weak entry is in the tree only because live ones hang from it. */
  public boolean isAlive(int object) {
    return isReached(object) && !dead.get(object);
  }

  /** Whether a reached object may refer to anything but its own children and its class. */
  public boolean branchesOut(int object) {
    return branchingOut.get(object);
  }

  /** Adds to some objects all that lie below them. */
  public void addDescendants(BitSet objects) {
    for (int position = 0; !objects.isEmpty() && position < size; position++) {
      int parent = parentAt(position);
      if (parent != HeapGraph.NONE && objects.get(parent)) {
        objects.set(at(position));
      }
    }
  }

  /** NONE for a root. */
  @Override
  public int parent(int object) {
    return isReached(object) ? parentAt(rank(object) - 1) : HeapGraph.NONE;
  }

  /** Zero for a root. */
  public int parentRankAt(int position) {
    return parentRanks.get(position);
  }

  private int parentAt(int position) {
    int parent = parentRanks.get(position);
    return parent == 0 ? HeapGraph.NONE : at(parent - 1);
  }

  /** The field or other edge by which the parent refers to the object. */
  @Override
  public int edge(int object) {
    return isReached(object) ? edgeAt(rank(object) - 1) : NO_EDGE;
  }

  public int edgeAt(int position) {
    return edges.get(position);
  }

  public boolean isStatic(int object) {
    return edge(object) >= 0 && graph.field(edge(object)).isStatic();
  }

  /** Why the JVM keeps an object that is a root or a local, unless it is a class or its values. */
  public @Nullable Root root(int object) {
    return roots.get(object);
  }

  public boolean isRunningThread(int object) {
    Root root = roots.get(object);
    return root != null && root.kind() == Root.Kind.THREAD;
  }

  /** The objects from the root to this one. */
  public int[] path(int object) {
    int length = 0;
    for (int at = object; at != HeapGraph.NONE; at = parent(at)) {
      length++;
    }
    int[] path = new int[length];
    for (int at = object; at != HeapGraph.NONE; at = parent(at)) {
      path[--length] = at;
    }
    return path;
  }

  /** Whether nothing but a running method keeps an object. */
  public boolean isHeldByMethod(int object) {
    return localAbove(object) != null;
  }

  /** The local variable that alone keeps an object, if one does. */
  public @Nullable Root localAbove(int object) {
    for (int at = object; at != HeapGraph.NONE && !isStatic(at); at = parent(at)) {
      if (edge(at) == LOCAL) {
        return root(at);
      }
    }
    return null;
  }
}
