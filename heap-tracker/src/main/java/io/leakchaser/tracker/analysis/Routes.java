package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Route;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Learns from a graph how to count a pile's members without marking anything. Many containers reach
 * an entry in several ways, such as a table and a list, so it picks fields that form a tree.
 */
final class Routes {
  private static final int MOST_STARTS = 256;
  private static final int WITNESSES = 8;

  /** A field is a second way if more of its targets than this are reached already. */
  private static final double MOST_REPEATED = 0.05;

  private final PathTree tree;
  private final HeapGraph graph;
  private final Roles roles;
  private final PileMembership membership;

  Routes(PathTree tree, Roles roles, PileMembership membership) {
    this.tree = tree;
    this.roles = roles;
    this.membership = membership;
    graph = tree.graph();
  }

  /**
   * Null for threads and classes, and where only a walk can tell the live entries from the dead.
   */
  @Nullable Route of(PileMembership.Tally tally, List<Alive> oldestFirst) {
    Pile pile = tally.pile;
    Holding.Form form = pile.holding().form();
    if (form == Holding.Form.THREAD
        || form == Holding.Form.CLASSES
        || pile.tops.size() > MOST_STARTS) {
      return null;
    }
    BitSet members = membership.membersOf(tally);
    BitSet onTheWay = new BitSet();
    members.stream().forEach(member -> markUpwards(member, pile, onTheWay));
    if (onTheWay.stream().anyMatch(this::isWeakEntry)) {
      return null;
    }
    BitSet sources = (BitSet) onTheWay.clone();
    if (!tally.members.chain()) {
      sources.andNot(members);
    }
    Route.Counting counting =
        pile.array != null
            ? Route.Counting.ELEMENTS
            : tally.members.chain() ? Route.Counting.LINKS : Route.Counting.MEMBERS;
    return new Route(
        pile.tops.stream().map(this::start).toList(),
        fieldsOfATree(sources, onTheWay),
        tally.members.type().index(),
        counting,
        pile.array != null
            ? List.of()
            : oldestFirst.stream().limit(WITNESSES).map(Alive::object).toList());
  }

  private void markUpwards(int member, Pile pile, BitSet marked) {
    for (int at = member; at != HeapGraph.NONE && !marked.get(at); at = tree.parent(at)) {
      marked.set(at);
      if (pile.tops.contains(at)) {
        return;
      }
    }
  }

  private boolean isWeakEntry(int object) {
    if (roles.isReference(object)) {
      return true;
    }
    boolean[] weak = {false};
    if (roles.hasKeyAndValue(object)) {
      graph.forEachReference(object, (field, target) -> weak[0] |= roles.isReference(target));
    }
    return weak[0];
  }

  /** The holder's field, since the application may put a new container or link there. */
  private Route.Start start(int top) {
    int edge = tree.edge(top);
    return edge >= 0 ? new Route.Start(tree.parent(top), edge) : new Route.Start(top, edge);
  }

  /** Takes arrays first and then the commonest fields, and drops each that is a second way. */
  private List<Integer> fieldsOfATree(BitSet sources, BitSet onTheWay) {
    Map<Integer, BitSet> targets = new HashMap<>();
    Map<Integer, int[]> uses = new HashMap<>();
    sources.stream()
        .forEach(
            source ->
                graph.forEachReference(
                    source,
                    (field, target) -> {
                      if (field >= HeapGraph.ELEMENT && onTheWay.get(target)) {
                        targets.computeIfAbsent(field, k -> new BitSet()).set(target);
                        uses.computeIfAbsent(field, k -> new int[1])[0]++;
                      }
                    }));
    BitSet reached = targets.getOrDefault(HeapGraph.ELEMENT, new BitSet());
    List<Integer> chosen = new ArrayList<>();
    uses.entrySet().stream()
        .filter(use -> use.getKey() >= 0 && !graph.field(use.getKey()).isStatic())
        .sorted(
            Comparator.comparing((Map.Entry<Integer, int[]> use) -> -use.getValue()[0])
                .thenComparing(Map.Entry::getKey))
        .forEachOrdered(
            use -> {
              BitSet fresh = Objects.requireNonNull(targets.get(use.getKey()));
              fresh.andNot(reached);
              if (fresh.cardinality() >= (1 - MOST_REPEATED) * use.getValue()[0]) {
                chosen.add(use.getKey());
                reached.or(fresh);
              }
            });
    return chosen;
  }
}
