package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.census.Territories;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Labels each object with the pile of violations whose top its path leads through last. */
final class TopLabels implements Territories.Labels {
  private final SearchedHeap heap;
  private final IntTable labels;
  private final BitSet tops = new BitSet();
  private final BitSet keepingApplication = new BitSet();
  private final long[] loaders;

  /** Each set has the tops of one pile, whose label is its position plus one. */
  TopLabels(SearchedHeap heap, List<Set<Integer>> piles) {
    this.heap = heap;
    PathTree tree = heap.tree();
    labels = heap.graph().newTable();
    loaders = new long[piles.size() + 1];
    for (int label = piles.size(); label > 0; label--) {
      for (int top : piles.get(label - 1)) {
        labels.set(tree.rank(top) - 1, label);
        tops.set(tree.rank(top) - 1);
      }
    }
    for (int position = 0; position < tree.size(); position++) {
      int parent = tree.parentRankAt(position) - 1;
      if (!tops.get(position) && parent >= 0) {
        labels.set(position, labels.get(parent));
      }
      if (labels.get(position) > 0) {
        see(labels.get(position), tree.at(position));
      }
    }
  }

  private void see(int label, int object) {
    loaders[label] += heap.roles().isLoader(heap.graph().classOf(object)) ? 1 : 0;
    if (!keepingApplication.get(label)) {
      keepingApplication.set(label, isOfApplication(heap.graph().classOf(object)));
      heap.graph()
          .forEachReference(
              object,
              (field, target) -> {
                HeapClass type = heap.graph().classOf(target);
                if (!heap.roles().isWeak(field)
                    && isOfApplication(type)
                    && !heap.roles().isLoader(type)) {
                  keepingApplication.set(label);
                }
              });
    }
  }

  private boolean isOfApplication(HeapClass type) {
    return !heap.roles().isJdk(type) && !type.isArray();
  }

  /** Whether the pile has, or refers to, an object of a class that is not the JDK's. */
  boolean keepsApplication(int label) {
    return keepingApplication.get(label);
  }

  long loaders(int label) {
    return loaders[label];
  }

  @Override
  public int at(int position) {
    return labels.get(position);
  }

  @Override
  public boolean isMeasured(int label) {
    return label > 0;
  }

  @Override
  public boolean isCore(int position) {
    return tops.get(position);
  }
}
