package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/**
 * The objects whose paths were lost when a dump was cut short. A reader can do little with
 * "byte[]", so arrays and the JDK's objects count towards the first other object that leads to
 * them.
 */
final class Pathless implements ReferenceVisitor {
  private final SearchedDump heap;
  private final Layout layout;
  private final BitSet counted = new BitSet();
  private final IntTable open;
  private int openCount;

  private Pathless(SearchedDump heap) {
    this.heap = heap;
    layout = DumpedJvm.layout(heap.dump);
    open = heap.dump.newTable();
  }

  /** By the names of their classes. */
  static Map<String, Tally> byClass(SearchedDump heap) {
    return new Pathless(heap).count();
  }

  private Map<String, Tally> count() {
    Map<String, Tally> byName = new TreeMap<>();
    for (int object = 0; object < heap.dump.size(); object++) {
      if (isLeft(object) && !isPart(object)) {
        tallyOf(object, byName).add(object, bytesWithParts(object));
      }
    }
    for (int object = 0; object < heap.dump.size(); object++) {
      if (isLeft(object)) {
        tallyOf(object, byName).add(object, heap.dump.shallowSize(object, layout));
      }
    }
    return byName;
  }

  private Tally tallyOf(int object, Map<String, Tally> byName) {
    return byName.computeIfAbsent(heap.nameOf(heap.dump.classOf(object)), absent -> new Tally());
  }

  private long bytesWithParts(int object) {
    long bytes = 0;
    take(object);
    while (openCount > 0) {
      int next = open.get(--openCount);
      bytes += heap.dump.shallowSize(next, layout);
      heap.dump.forEachReference(next, this);
    }
    return bytes;
  }

  @Override
  public void visit(int field, int target) {
    if (!heap.roles.isWeak(field) && isLeft(target) && isPart(target)) {
      take(target);
    }
  }

  private void take(int object) {
    counted.set(object);
    open.set(openCount++, object);
  }

  private boolean isLeft(int object) {
    return !counted.get(object) && !heap.tree.isAlive(object);
  }

  private boolean isPart(int object) {
    HeapClass type = heap.dump.classOf(object);
    return type.isArray() || heap.roles.isJdk(type);
  }
}
