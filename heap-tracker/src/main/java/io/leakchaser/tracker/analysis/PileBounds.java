package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.bounds.Bounds;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what bounds a pile: a known container, or one of the shapes that any program may have. */
final class PileBounds {
  /** A thread's value may have one part of its own class, as a list's head has. */
  private static final int MOST_FOR_EACH_THREAD = 2;

  private static final int MOST_STEPS_BELOW_A_SLOT = 16;

  private final PathTree tree;
  private final HeapGraph graph;
  private final Roles roles;
  private final Bounds containers;

  PileBounds(PathTree tree, Roles roles) {
    this.tree = tree;
    this.roles = roles;
    graph = tree.graph();
    containers = new Bounds(tree, roles);
  }

  @Nullable Bound of(PileMembership.Tally tally) {
    Pile pile = tally.pile;
    if (pile.holding().form() == Holding.Form.THREAD) {
      List<Alive> threads = pile.survivors;
      return containers.ofThreads(
          threads.get(0).object(), threads.get(threads.size() - 1).object());
    }
    if (pile.array != null || pile.holding().form() == Holding.Form.CLASSES) {
      return null;
    }
    Bound stated = containers.of(pile.holding(), tally.members.example(), tally.memberObjects);
    if (stated != null) {
      return stated;
    }
    return isOneForEachThread(tally)
        ? new Bound(Bound.Kind.ONE_FOR_EACH_THREAD, Bound.NO_LIMIT)
        : fixedTable(tally);
  }

  private boolean isOneForEachThread(PileMembership.Tally tally) {
    long threads =
        tally.pile.tops.stream()
            .map(top -> tree.path(top)[0])
            .filter(tree::isRunningThread)
            .distinct()
            .count();
    return threads > 1 && tally.memberCount() <= MOST_FOR_EACH_THREAD * threads;
  }

  /** A direct-mapped cache, or a ring in its first lap: each member has a slot of one array. */
  private @Nullable Bound fixedTable(PileMembership.Tally tally) {
    int table = HeapGraph.NONE;
    int at = tally.members.example();
    for (int steps = 0; !tally.pile.tops.contains(at); steps++) {
      if (steps == MOST_STEPS_BELOW_A_SLOT || tree.parent(at) == HeapGraph.NONE) {
        return null;
      }
      table = tree.edge(at) == HeapGraph.ELEMENT ? tree.parent(at) : table;
      at = tree.parent(at);
    }
    if (table == HeapGraph.NONE
        || tree.edge(table) < 0
        || tally.members.chain()
        || tally.pile.tops.size() > 1
        || (roles.isJdk(graph.classOf(tree.parent(table)))
            && roles.isCollection(tree.parent(table)))
        || slotsGather(table, tally)) {
      return null;
    }
    HeapField field = graph.field(tree.edge(table));
    return new Bound(
        Bound.Kind.FIXED_TABLE, graph.length(table), field.declarer().name(), field.name());
  }

  /** A slot that gathers objects, as a bucket or a shard does, has no bound. */
  private boolean slotsGather(int table, PileMembership.Tally tally) {
    int[] used = {0};
    graph.forEachReference(
        table, (field, element) -> used[0] += field == HeapGraph.ELEMENT ? 1 : 0);
    return tally.memberCount() > used[0];
  }
}
