package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a holder piles up: the class, and one of its objects.
 *
 * @param chain whether members hang from one another
 */
record Members(HeapClass type, int example, boolean chain) {
  private static final int ENOUGH_SURVIVORS = 3_000;
  private static final int DEEPEST = 64;

  /** The births of the survivors at or below an object. */
  private static final class Span {
    double first = Double.MAX_VALUE;
    double last = -Double.MAX_VALUE;

    void add(double birth) {
      first = Math.min(first, birth);
      last = Math.max(last, birth);
    }

    double length() {
      return last - first;
    }
  }

  static Members of(Pile pile, PathTree tree, Roles roles) {
    HeapGraph graph = tree.graph();
    Holding holding = pile.holding();
    if (pile.array != null) {
      return new Members(graph.classOf(pile.array.object()), pile.array.object(), false);
    }
    if (!pile.isLeak()
        || holding.form() == Holding.Form.THREAD
        || holding.form() == Holding.Form.CLASSES) {
      return vote(pile.tops, pile.tops, tree, roles);
    }
    if (holding.link() != null
        && !roles.isPlumbing(holding.target())
        && graph.classOf(holding.target()) == holding.link()) {
      return new Members(holding.link(), holding.target(), true);
    }
    int stride = 1 + pile.survivors.size() / ENOUGH_SURVIVORS;
    List<Alive> some =
        IntStream.range(0, pile.survivors.size())
            .filter(i -> i % stride == 0)
            .mapToObj(pile.survivors::get)
            .toList();
    return vote(
        bornAtOnce(some, pile, tree, roles),
        some.stream().map(Alive::object).toList(),
        tree,
        roles);
  }

  /**
   * A member is the outermost object whose survivors were all born at about the same time. Those of
   * a container, or of one of a few shards, come from the whole run.
   */
  private static Set<Integer> bornAtOnce(List<Alive> some, Pile pile, PathTree tree, Roles roles) {
    Span whole = new Span();
    Map<Integer, Span> spans = new HashMap<>();
    for (Alive alive : some) {
      whole.add(alive.birth().work());
      for (int object : upwards(alive, pile, tree)) {
        spans.computeIfAbsent(object, k -> new Span()).add(alive.birth().work());
      }
    }
    Set<Integer> members = new LinkedHashSet<>();
    for (Alive alive : some) {
      upwards(alive, pile, tree).stream()
          .filter(object -> !roles.isPlumbing(object))
          .filter(
              object -> Objects.requireNonNull(spans.get(object)).length() <= 0.1 * whole.length())
          .reduce((inner, outer) -> outer)
          .ifPresentOrElse(members::add, () -> addContents(alive.object(), members, tree, roles));
    }
    return members;
  }

  /** An entry may have been sampled where what it holds was not. */
  private static void addContents(int entry, Set<Integer> members, PathTree tree, Roles roles) {
    if (roles.isPlumbing(entry) && !tree.graph().classOf(entry).isArray()) {
      tree.graph()
          .forEachReference(
              entry,
              (field, target) -> {
                if (field >= 0
                    && tree.isAlive(target)
                    && tree.parent(target) == entry
                    && !roles.isPlumbing(target)) {
                  members.add(target);
                }
              });
    }
  }

  private static List<Integer> upwards(Alive alive, Pile pile, PathTree tree) {
    List<Integer> objects = new ArrayList<>();
    for (int at = alive.object();
        at != HeapGraph.NONE && objects.size() < DEEPEST;
        at = tree.parent(at)) {
      objects.add(at);
      if (pile.tops.contains(at)) {
        break;
      }
    }
    return objects;
  }

  /** The commonest class, with a bias towards the application's own and away from keys. */
  private static Members vote(
      Collection<Integer> candidates, Collection<Integer> otherwise, PathTree tree, Roles roles) {
    HeapGraph graph = tree.graph();
    Map<HeapClass, Double> scores = new LinkedHashMap<>();
    Map<HeapClass, Integer> nearest = new HashMap<>();
    for (int object : candidates.isEmpty() ? otherwise : candidates) {
      HeapClass type = graph.classOf(object);
      boolean key = tree.edge(object) >= 0 && graph.field(tree.edge(object)).name().equals("key");
      double score =
          (roles.isJdk(type) ? 1 : 8) * (key ? 0.2 : 1) * (roles.isPlumbing(object) ? 1e-9 : 1);
      scores.merge(type, score, Double::sum);
      nearest.merge(type, object, (a, b) -> tree.rank(a) < tree.rank(b) ? a : b);
    }
    HeapClass type = Collections.max(scores.entrySet(), Map.Entry.comparingByValue()).getKey();
    return new Members(type, Objects.requireNonNull(nearest.get(type)), false);
  }
}
