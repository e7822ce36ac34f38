package io.leakchaser.tracker.views;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.hprof.HeapDump;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes from 1 on: each thread, and after it those of its frames that have locals, the
 * outermost first.
 */
final class FrameNodes {
  private final HeapDump dump;

  /** A thread's object in the upper half, and in the lower the complement of a depth. */
  private final long[] keys;

  /** For each node, the index of one of its roots. */
  private final IntTable roots;

  FrameNodes(HeapDump dump) {
    this.dump = dump;
    long[] all =
        IntStream.range(0, dump.roots().size())
            .filter(root -> dump.roots().get(root).thread() != HeapGraph.NONE)
            .mapToLong(this::keyOf)
            .sorted()
            .toArray();
    keys =
        IntStream.range(0, all.length)
            .filter(i -> i == 0 || all[i] != all[i - 1])
            .mapToLong(i -> all[i])
            .toArray();
    roots = dump.newTable(1 + keys.length);
    IntStream.range(0, dump.roots().size()).forEach(root -> roots.set(ofRoot(root), root));
  }

  private long keyOf(int root) {
    long thread = dump.roots().get(root).thread();
    return thread << Integer.SIZE | Integer.toUnsignedLong(~dump.depthOf(root));
  }

  int size() {
    return keys.length;
  }

  /** The node that has the root at this index; zero if that is no thread's. */
  int ofRoot(int root) {
    return Math.max(0, 1 + Arrays.binarySearch(keys, keyOf(root)));
  }

  /** Negative for the node of a thread. */
  int depthOf(int node) {
    return ~(int) keys[node - 1];
  }

  @Nullable String methodOf(int node) {
    return dump.roots().get(roots.get(node)).method();
  }

  boolean isThread(int node) {
    return node == 1 || threadOf(node) != threadOf(node - 1);
  }

  /** The thread's object. */
  int threadOf(int node) {
    return (int) (keys[node - 1] >>> Integer.SIZE);
  }
}
