package io.leakchaser.tracker.views;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.report.Views.Branch;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Merges the shortest paths of a class's instances, from each up to its root. A step on a path is
 * known by the node that it leads to. The insides of containers and repeated links are no steps.
 */
final class MergedPaths {
  private static final int SPLITS = 60;

  /** From one link of a chain to the next there are at most so many steps. */
  private static final int LONGEST_LINK = 4;

  private final Retention retention;
  private final Roles roles;

  /** For each node, the last step on its path. */
  private final IntTable lastSteps;

  /** For each instance, the step that is to be merged next; zero above the root. */
  private final IntTable nextSteps;

  private final @Nullable String[] fieldNames;
  private final Map<Integer, String> otherNames = new HashMap<>();

  private MergedPaths(Retention retention) {
    this.retention = retention;
    roles = retention.heap.roles();
    lastSteps = retention.dump.newTable(retention.size);
    nextSteps = retention.dump.newTable(retention.size);
    fieldNames = new String[retention.dump.fieldCount()];
  }

  /** The holders of each of these classes. */
  static Map<String, List<Branch>> of(Retention retention, Collection<String> classNames) {
    return classNames.isEmpty() ? Map.of() : new MergedPaths(retention).merge(classNames);
  }

  private Map<String, List<Branch>> merge(Collection<String> classNames) {
    IntTable links = retention.dump.newTable(retention.size);
    Map<String, Grouping> groups = new HashMap<>();
    classNames.forEach(name -> groups.put(name, new Grouping(name, links)));
    @Nullable Grouping[] byClass =
        retention.dump.classes().stream()
            .map(type -> groups.get(type.stableName()))
            .toArray(Grouping[]::new);
    for (int node = retention.firstObject; node < retention.size; node++) {
      lastSteps.set(node, lastStepTo(node));
      Grouping group = byClass[retention.classAt(node).index()];
      if (group != null) {
        nextSteps.set(node, lastSteps.get(node));
        group.add(node, 0);
      }
    }
    Map<String, List<Branch>> holders = new HashMap<>();
    groups.forEach((name, group) -> holders.put(name, group.grow(SPLITS, this::climb)));
    return holders;
  }

  private int lastStepTo(int node) {
    int edge = retention.edgeAt(node);
    int above = stepAbove(node);
    if (edge == HeapGraph.ELEMENT || (edge >= 0 && isInsideAContainer(node, edge))) {
      return above;
    }
    for (int i = 0; i < LONGEST_LINK && edge >= 0 && above != 0; i++, above = stepAbove(above)) {
      if (retention.edgeAt(above) == edge) {
        return above;
      }
    }
    return node;
  }

  private boolean isInsideAContainer(int node, int field) {
    HeapClass owner = retention.classAt(retention.parentOnPath(node));
    return (roles.isCollection(owner) || roles.isMachinery(owner))
        && !roles.canHold(field)
        && !roles.isThreadLocalValue(field);
  }

  private int stepAbove(int step) {
    return lastSteps.get(retention.parentOnPath(step));
  }

  private void climb(Grouping group, int instance) {
    int step = nextSteps.get(instance);
    if (step != 0) {
      int above = stepAbove(step);
      // That a static's class is loaded for good goes without saying.
      boolean isTop =
          above != 0
              && retention.edgeAt(above) == PathTree.NO_EDGE
              && retention.dump.asClass(retention.objectAt(above)) != null;
      nextSteps.set(instance, isTop ? 0 : above);
      group.part(nameOf(step)).add(instance, retention.heap.bytesOf(retention.objectAt(instance)));
    }
  }

  private String nameOf(int step) {
    int edge = retention.edgeAt(step);
    if (edge < 0) {
      return otherNames.computeIfAbsent(step, this::nameWithNoField);
    }
    String name = fieldNames[edge];
    if (name == null) {
      HeapField field = retention.dump.field(edge);
      name = (field.isStatic() ? "static " : "") + StableNames.of(field);
      fieldNames[edge] = name;
    }
    return name;
  }

  private String nameWithNoField(int step) {
    PathTree tree = retention.heap.tree();
    int object = retention.objectAt(step);
    int edge = retention.edgeAt(step);
    if (tree.isRunningThread(object)) {
      return "thread \"" + retention.threadName(object) + "\"";
    } else if (edge == PathTree.LOCAL || edge == PathTree.NO_EDGE) {
      return retention.dump.asClass(object) == null ? Holders.nameOfRoot(tree, object) : "the JVM";
    }
    int parent = tree.parent(object);
    HeapClass asClass = retention.dump.asClass(parent);
    if (asClass == null) {
      return "an instance of " + withoutSerialNumber(retention.dump.classOf(parent));
    }
    boolean isPermanent = edge == HeapGraph.LOADER && tree.edge(parent) == PathTree.NO_EDGE;
    return isPermanent ? "the JVM" : "class " + withoutSerialNumber(asClass);
  }

  private static String withoutSerialNumber(HeapClass type) {
    return type.stableName().replaceFirst("(?<=[A-Za-z_])\\d+$", "#");
  }
}
