package io.leakchaser.tracker.views;

import io.leakchaser.tracker.dominators.Dominators;
import io.leakchaser.tracker.dominators.Edges;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.report.Redaction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * The dominator tree of a dump, with the bytes that each node retains. Node 0 stands for the roots,
 * the {@link FrameNodes} follow, and then the objects in the order of their paths.
 *
 * <p>A frame refers to its locals and to the frame that it called. So it retains what would be
 * freed by its return, and an argument counts for the caller that still has it. But a method that
 * is at work on a lasting map, as when the heap ran out, does not share in keeping it.
 */
public final class Retention {
  final HeapDump dump;
  final SearchedHeap heap;
  final FrameNodes frames;
  final int firstObject;
  final int size;

  private final PathTree tree;

  /** A spanning tree at first, and then the dominators. */
  private final IntTable parents;

  // Zero ends a list of children.
  private final IntTable firstChildren;
  private final IntTable nextSiblings;

  // The halves of a long.
  private final IntTable highBytes;
  private final IntTable lowBytes;

  /** From here on, only running methods and the JVM itself keep the objects. */
  private int firstLocal = Integer.MAX_VALUE;

  private int source;

  public Retention(HeapDump dump, SearchedHeap heap, IntToLongFunction bytesOfObject) {
    this.dump = dump;
    this.heap = heap;
    tree = heap.tree();
    frames = new FrameNodes(dump);
    firstObject = 1 + frames.size();
    size = firstObject + tree.size();
    parents = dump.newTable(size);
    firstChildren = dump.newTable(size);
    nextSiblings = dump.newTable(size);
    highBytes = dump.newTable(size);
    lowBytes = dump.newTable(size);
    findDominators();
    for (int node = size - 1; node > 0; node--) {
      addBytes(node, node < firstObject ? 0 : bytesOfObject.applyAsLong(objectAt(node)));
      addBytes(dominator(node), bytes(node));
      nextSiblings.set(node, firstChild(dominator(node)));
      firstChildren.set(dominator(node), node);
    }
  }

  private void findDominators() {
    for (int node = 1; node < firstObject; node++) {
      parents.set(node, frames.isThread(node) ? 0 : node - 1);
    }
    for (int node = firstObject; node < size; node++) {
      parents.set(node, parentOnPath(node));
      firstLocal = edgeAt(node) == PathTree.LOCAL ? Math.min(firstLocal, node) : firstLocal;
    }
    Edges others = new Edges(dump::newTable);
    addRoots(others);
    addReferences(others);
    IntUnaryOperator dominators = Dominators.of(size, parents::get, others, dump::newTable);
    for (int node = firstObject; node < size; node++) {
      parents.set(node, dominators.applyAsInt(node));
    }
    // With each frame directly below its thread, none includes those that it called.
    for (int node = 1, thread = 0; node < firstObject; node++) {
      thread = frames.isThread(node) ? node : thread;
      parents.set(node, node == thread ? 0 : thread);
    }
  }

  private void addRoots(Edges others) {
    for (int i = 0; i < dump.roots().size(); i++) {
      Root root = dump.roots().get(i);
      int object = root.object();
      boolean isThread = root.kind() == Root.Kind.THREAD;
      boolean isPassing = root.kind() == Root.Kind.LOCAL || root.kind() == Root.Kind.MONITOR;
      if (tree.rank(object) > 0 && !(isPassing && nodeOf(object) < firstLocal)) {
        others.add(frames.ofRoot(i), nodeOf(object));
        if (isThread || tree.edge(object) == PathTree.LOCAL) {
          parents.set(nodeOf(object), frames.ofRoot(i));
        }
      }
    }
  }

  private void addReferences(Edges others) {
    ReferenceVisitor visitor =
        (field, target) -> {
          int parent = tree.rank(target) == 0 ? 0 : parents.get(nodeOf(target));
          // No reference can change what dominates a root, or keep a running thread.
          if (parent != 0
              && parent != source
              && (source < firstLocal || nodeOf(target) >= firstLocal)
              && !heap.roles().isWeak(field)
              && !(parent < firstObject && tree.isRunningThread(target))) {
            others.add(source, nodeOf(target));
          }
        };
    for (source = firstObject; source < size; source++) {
      if (tree.isAlive(objectAt(source))) {
        dump.forEachReference(objectAt(source), visitor);
      }
    }
  }

  private void addBytes(int node, long more) {
    long sum = bytes(node) + more;
    highBytes.set(node, (int) (sum >>> Integer.SIZE));
    lowBytes.set(node, (int) sum);
  }

  /** What would be freed without an object that has a path. */
  public long retainedBy(int object) {
    return bytes(nodeOf(object));
  }

  long bytes(int node) {
    return (long) highBytes.get(node) << Integer.SIZE | Integer.toUnsignedLong(lowBytes.get(node));
  }

  int dominator(int node) {
    return parents.get(node);
  }

  int firstChild(int node) {
    return firstChildren.get(node);
  }

  int nextSibling(int node) {
    return nextSiblings.get(node);
  }

  int nodeOf(int object) {
    return frames.size() + tree.rank(object);
  }

  int objectAt(int node) {
    return tree.at(node - firstObject);
  }

  HeapClass classAt(int node) {
    return dump.classOf(objectAt(node));
  }

  /** The node before an object's on its shortest path; zero for a root. */
  int parentOnPath(int node) {
    int rank = tree.parentRankAt(node - firstObject);
    return rank == 0 ? 0 : frames.size() + rank;
  }

  /** The field, or other edge of {@link HeapGraph}, by which that one refers to it. */
  int edgeAt(int node) {
    return tree.edgeAt(node - firstObject);
  }

  String threadName(int thread) {
    return Redaction.cut(heap.fieldsOf(thread).threadName());
  }
}
