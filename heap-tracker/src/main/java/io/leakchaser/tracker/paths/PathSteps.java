package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.graph.StableNames;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Puts a path into the steps that a report shows. */
public final class PathSteps {
  private static final int MOST_STEPS = 24;

  private final PathTree tree;
  private final HeapGraph graph;
  private final Roles roles;

  public PathSteps(SearchedHeap heap) {
    tree = heap.tree();
    roles = heap.roles();
    graph = heap.graph();
  }

  /** The path through a holding to one of its objects, from the last static that leads to it. */
  public List<Step> steps(Holding holding, int object, boolean growing) {
    int[] path = tree.path(object);
    int start = 0;
    int holder = 0;
    for (int i = 0; i < path.length && tree.rank(path[i]) <= tree.rank(holding.target()); i++) {
      start = tree.isStatic(path[i]) ? i : start;
      holder = i;
    }
    List<Step> steps = new ArrayList<>();
    BitSet shown = new BitSet();
    for (int i = start; i < path.length; i++) {
      int edge = tree.edge(path[i]);
      boolean last = i == path.length - 1;
      boolean repeated = i > holder && edge >= 0 && shown.get(edge);
      boolean inside =
          i != start
              && (roles.isPlumbing(path[i])
                  ? !roles.canHold(edge)
                  : roles.isOwnPart(path[i - 1], edge, path[i]));
      if (i == holder || last || !(repeated || inside)) {
        steps.add(step(path[i], i == holder, i > 0 && roles.isPlumbing(path[i - 1])));
      }
      if (i > holder && roles.canHold(edge)) {
        shown.set(edge);
      }
    }
    shorten(steps);
    if (growing) {
      markGrowth(steps, holding.link() != null || holding.form() == Holding.Form.THREAD);
    }
    return steps;
  }

  private Step step(int object, boolean holder, boolean fromPlumbing) {
    int edge = tree.edge(object);
    HeapClass asClass = graph.asClass(object);
    String type =
        StableNames.stable(
            asClass == null ? graph.classOf(object).name() : "class " + asClass.name());
    Root root = tree.root(object);
    if (tree.isRunningThread(object)) {
      return new Step("thread", threadName(object), type, holder, false);
    }
    if (edge == PathTree.LOCAL) {
      String method = root == null || root.method() == null ? "" : root.method();
      return new Step("local", method, type, holder, false);
    }
    if (edge == PathTree.NO_EDGE) {
      String kind =
          asClass != null ? "loaded class" : root == null ? "ClassValue" : root.kind().name();
      return new Step("root", kind.replace('_', ' '), type, holder, false);
    }
    if (edge == HeapGraph.ELEMENT || (fromPlumbing && edge >= 0 && !roles.canHold(edge))) {
      return new Step("element", "", type, holder, false);
    }
    String name =
        switch (edge) {
          case HeapGraph.CLASS -> "its class";
          case HeapGraph.LOADER -> "its class loader";
          case HeapGraph.SUPERCLASS -> "its superclass";
          case HeapGraph.CLASS_DATA -> "its constants";
          default -> StableNames.of(graph.field(edge));
        };
    return new Step(tree.isStatic(object) ? "static" : "field", name, type, holder, false);
  }

  public String threadName(int thread) {
    return thread == HeapGraph.NONE ? "" : graph.fields(thread, tree).threadName();
  }

  /** Drops steps from the middle of the part above the holder, and then of the part below. */
  private static void shorten(List<Step> steps) {
    int holder = 0;
    while (holder < steps.size() - 1 && !steps.get(holder).holder()) {
      holder++;
    }
    int half = MOST_STEPS / 2;
    Step gap = new Step("field", "...", "more steps", false, false);
    if (steps.size() - holder > half + 2) {
      steps.subList(holder + half / 2, steps.size() - half / 2).clear();
      steps.add(holder + half / 2, gap);
    }
    if (holder > half + 2) {
      steps.subList(half / 2, holder - half / 2).clear();
      steps.add(half / 2, gap);
    }
  }

  /** What grows is the last step before the object, or the holder itself if that is later. */
  private static void markGrowth(List<Step> steps, boolean atHolder) {
    int at = steps.size() - 1;
    while (at > 0 && !steps.get(at).holder() && (atHolder || at == steps.size() - 1)) {
      at--;
    }
    Step step = steps.get(at);
    steps.set(at, new Step(step.via(), step.name(), step.type(), step.holder(), true));
  }
}
