package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.hprof.IntTable;
import io.leakchaser.tracker.hprof.Root;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every strongly reachable object with its shortest path, in the order of the search. */
public final class PathTree {
  /** The edge from a thread to a local variable of one of its methods. */
  public static final int LOCAL = -10;

  /** What leads to a root. */
  public static final int NO_EDGE = -11;

  private final HeapDump dump;
  private final IntTable parents;
  private final IntTable edges;
  private final IntTable order;

  /** One more than the position in the order; zero for what is not reached. */
  private final IntTable ranks;

  final BitSet dead = new BitSet();
  final Map<Integer, Root> roots = new HashMap<>();
  private int size;

  PathTree(HeapDump dump) {
    this.dump = dump;
    parents = dump.newTable();
    edges = dump.newTable();
    order = dump.newTable();
    ranks = dump.newTable();
  }

  void add(int object, int parent, int edge) {
    parents.set(object, parent);
    edges.set(object, edge);
    order.set(size++, object);
    ranks.set(object, size);
  }

  void clear() {
    ranks.clear();
    dead.clear();
    roots.clear();
    size = 0;
  }

  public HeapDump dump() {
    return dump;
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
    return object != HeapDump.NONE && ranks.get(object) != 0;
  }

  /** A dead reference or weak entry is in the tree only because live ones hang from it. */
  public boolean isAlive(int object) {
    return isReached(object) && !dead.get(object);
  }

  /** NONE for a root. */
  public int parent(int object) {
    return parents.get(object);
  }

  /** The field or other edge by which the parent refers to the object. */
  public int edge(int object) {
    return edges.get(object);
  }

  public boolean isStatic(int object) {
    return edge(object) >= 0 && dump.field(edge(object)).isStatic();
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
    for (int at = object; at != HeapDump.NONE; at = parent(at)) {
      length++;
    }
    int[] path = new int[length];
    for (int at = object; at != HeapDump.NONE; at = parent(at)) {
      path[--length] = at;
    }
    return path;
  }

  /** Whether nothing but a running method keeps an object. */
  public boolean isHeldByMethod(int object) {
    for (int at = object; at != HeapDump.NONE && !isStatic(at); at = parent(at)) {
      if (edge(at) == LOCAL) {
        return true;
      }
    }
    return false;
  }

  /** For each object, how many are in the tree from it down. */
  public IntTable descendants() {
    IntTable counts = dump.newTable();
    for (int position = size - 1; position >= 0; position--) {
      int object = at(position);
      int count = counts.get(object) + (dead.get(object) ? 0 : 1);
      counts.set(object, count);
      if (parent(object) != HeapDump.NONE) {
        counts.set(parent(object), counts.get(parent(object)) + count);
      }
    }
    return counts;
  }
}
