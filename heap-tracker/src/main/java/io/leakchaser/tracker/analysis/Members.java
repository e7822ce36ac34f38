package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What a holder piles up: the class, and one of its objects.
 *
 * @param chain whether members hang from one another
 */
record Members(HeapClass type, int example, boolean chain) {
  private static final int ENOUGH_SURVIVORS = 10_000;

  /** With so many objects of its class on one path, a member is a link of a chain. */
  private static final int SHORTEST_CHAIN = 8;

  /** Survivors from within this part of a pile's life were born at about the same time. */
  private static final double AT_ONCE = 0.1;

  private static final int DEEPEST = 64;

  /** The births of the survivors at or below an object. */
  private static final class Span {
    double first = Double.MAX_VALUE;
    double last = -Double.MAX_VALUE;

    int survivors;

    void add(double birth) {
      survivors++;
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
    Members voted =
        vote(
            bornAtOnce(some, pile, tree, roles),
            some.stream().map(Alive::object).toList(),
            tree,
            roles);
    return asChain(voted, some, pile, tree);
  }

  /** The links may lie behind a container, or be joined by a field of the JDK. */
  private static Members asChain(Members voted, List<Alive> some, Pile pile, PathTree tree) {
    HeapGraph graph = tree.graph();
    int deepest =
        some.stream()
            .map(Alive::object)
            .max(Comparator.comparing(tree::rank))
            .orElse(voted.example());
    int links = 0;
    int first = voted.example();
    for (int at = deepest;
        at != HeapGraph.NONE;
        at = pile.tops.contains(at) ? HeapGraph.NONE : tree.parent(at)) {
      if (graph.classOf(at) == voted.type()) {
        links++;
        first = at;
      }
    }
    return links >= SHORTEST_CHAIN ? new Members(voted.type(), first, true) : voted;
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
    Predicate<Span> atOnce = span -> span.length() <= AT_ONCE * whole.length();
    Set<HeapClass> gathering = gatheringCollections(spans, atOnce, tree, roles);
    Set<Integer> members = new LinkedHashSet<>();
    for (Alive alive : some) {
      upwards(alive, pile, tree).stream()
          .filter(object -> !roles.isPlumbing(object))
          .filter(object -> !gathering.contains(tree.graph().classOf(object)))
          .filter(object -> atOnce.test(Objects.requireNonNull(spans.get(object))))
          .reduce((inner, outer) -> outer)
          .ifPresentOrElse(members::add, () -> addContents(alive.object(), members, tree, roles));
    }
    return members;
  }

  /** One survivor says nothing of how its shard filled, so the shards with several must tell. */
  private static Set<HeapClass> gatheringCollections(
      Map<Integer, Span> spans, Predicate<Span> atOnce, PathTree tree, Roles roles) {
    Map<HeapClass, Integer> votes = new HashMap<>();
    spans.forEach(
        (object, span) -> {
          if (span.survivors > 1 && roles.isCollection(object)) {
            votes.merge(tree.graph().classOf(object), atOnce.test(span) ? -1 : 1, Integer::sum);
          }
        });
    votes.values().removeIf(gathers -> gathers <= Pile.FEW_OCCASIONS);
    return votes.keySet();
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
  static Members vote(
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
