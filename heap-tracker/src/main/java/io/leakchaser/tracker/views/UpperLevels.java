package io.leakchaser.tracker.views;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.report.Views.Branch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The top of the dominator tree, with siblings of one class as one branch. */
final class UpperLevels {
  private static final int SPLITS = 250;

  private final Retention retention;

  UpperLevels(Retention retention) {
    this.retention = retention;
  }

  List<Branch> branches() {
    Grouping roots = new Grouping("", retention.dump.newTable(retention.size));
    addChildren(roots, 0);
    return roots.grow(SPLITS, this::addChildren);
  }

  private void addChildren(Grouping group, int node) {
    for (int child = retention.firstChild(node); child != 0; child = retention.nextSibling(child)) {
      String name = nameOf(child);
      if (name.equals(group.name)) {
        // The links of a chain are one level, whose first has the bytes of them all.
        group.add(child, 0);
      } else if (retention.bytes(child) > 0) {
        group.part(name).from(fieldTo(child)).add(child, retention.bytes(child));
      }
    }
  }

  private String nameOf(int node) {
    if (node >= retention.firstObject) {
      HeapClass asClass = retention.dump.asClass(retention.objectAt(node));
      return asClass == null
          ? retention.classAt(node).stableName()
          : "class " + asClass.stableName();
    }
    int thread = retention.frames.threadOf(node);
    return retention.frames.isThread(node)
        ? "thread \"" + retention.threadName(thread).replaceAll("\\d+", "#") + "\""
        : "the locals of " + methodAt(node);
  }

  private String methodAt(int node) {
    String method = retention.frames.methodOf(node);
    return method == null ? "native code" : StableNames.method(method);
  }

  private @Nullable String fieldTo(int node) {
    return node >= retention.firstObject && retention.edgeAt(node) >= 0
        ? retention.dump.field(retention.edgeAt(node)).name()
        : null;
  }
}
