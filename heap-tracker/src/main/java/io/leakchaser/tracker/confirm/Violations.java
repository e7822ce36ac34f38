package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.census.Territories;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathSteps;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.paths.TestRunners;
import io.leakchaser.tracker.suspect.Marker;
import io.leakchaser.tracker.suspect.Suspect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sorts into piles the objects that are findings one by one: escapes and failed assertions. */
final class Violations {
  /** Two holders keep the same objects if this share of the smaller one's are the other's too. */
  private static final double SAME_OBJECTS = 0.3;

  /** A suspect that is alive past its deadline, with its position among the suspects. */
  private record Alive(int number, Suspect suspect, int object) {}

  /** The violations of one holder. The tops are those of them that lie inside no other. */
  private record Held(String key, List<Holding> holdings, List<Alive> alive, Set<Integer> tops) {}

  private final SearchedHeap heap;
  private final HeapGraph graph;
  private final PathTree tree;
  private final Roles roles;
  private final Holders holders;
  private final List<Suspect> suspects;
  private final Marker.Located located;

  Violations(SearchedHeap heap, List<Suspect> suspects, Marker.Located located) {
    this.heap = heap;
    this.suspects = suspects;
    this.located = located;
    graph = heap.graph();
    tree = heap.tree();
    roles = heap.roles();
    holders = new Holders(tree, roles);
  }

  List<Violation> all(List<BlockOwners.Unfreed> blocks) {
    List<Held> asserted = new ArrayList<>();
    overdue(Suspect.Claim.ASSERTED).stream()
        .collect(
            Collectors.groupingBy(
                one -> one.suspect().origin(), LinkedHashMap::new, Collectors.toList()))
        .forEach((line, failed) -> asserted.addAll(byHolder(failed, " asserted " + line)));
    List<Violation> all = new ArrayList<>(describe(asserted, true));
    all.addAll(describe(byHolder(overdue(Suspect.Claim.CHECKED), " escaped"), false));
    blocks.stream()
        .filter(
            block ->
                block.owner() == HeapGraph.NONE && isOverdue(block.number(), Suspect.Claim.CHECKED))
        .collect(Collectors.groupingBy(block -> suspects.get(block.number()).origin()))
        .forEach((origin, unfreed) -> all.add(ownerless(origin, unfreed)));
    return all;
  }

  private boolean isOverdue(int number, Suspect.Claim claim) {
    return suspects.get(number).claim() == claim && !tree.isAlive(located.deadlines()[number]);
  }

  private List<Alive> overdue(Suspect.Claim claim) {
    return IntStream.range(0, suspects.size())
        .filter(number -> tree.isAlive(located.objects()[number]) && isOverdue(number, claim))
        .mapToObj(number -> new Alive(number, suspects.get(number), located.objects()[number]))
        .toList();
  }

  private Violation ownerless(int origin, List<BlockOwners.Unfreed> unfreed) {
    return Violation.withNoHolder(
        false,
        "unfreed " + origin,
        Pile.Nature.UNFREED,
        unfreed.stream().anyMatch(block -> block.size() > 0) ? Block.NAME : Block.HANDLE,
        Math.round(
            unfreed.stream().mapToDouble(block -> suspects.get(block.number()).weight()).sum()),
        0,
        unfreed.stream().map(BlockOwners.Unfreed::number).toList());
  }

  private List<Held> byHolder(List<Alive> violations, String suffix) {
    Map<Integer, Integer> tops = tops(violations);
    ToIntFunction<Alive> topOf = alive -> tops.getOrDefault(alive.object(), alive.object());
    Map<String, Held> byHolder = new LinkedHashMap<>();
    holders
        .of(violations, topOf)
        .forEach(
            (holding, some) -> {
              String key = holding.holder() + suffix;
              if (holding.form() == Holding.Form.THREAD) {
                key +=
                    some.stream()
                        .filter(a -> a.object() == holding.target())
                        .map(a -> a.suspect().origin())
                        .toList();
              }
              Held held =
                  byHolder.computeIfAbsent(
                      key,
                      k ->
                          new Held(k, new ArrayList<>(), new ArrayList<>(), new LinkedHashSet<>()));
              held.holdings().add(holding);
              held.alive().addAll(some);
              some.forEach(alive -> held.tops().add(topOf.applyAsInt(alive)));
            });
    return new ArrayList<>(byHolder.values());
  }

  /** What an escaped object drags along is the same bug. This maps it to the outermost such. */
  private Map<Integer, Integer> tops(List<Alive> violations) {
    Set<Integer> violating = violations.stream().map(Alive::object).collect(Collectors.toSet());
    Map<Integer, Integer> tops = new HashMap<>();
    // Only the violating objects and every so often another are remembered, as paths can be long.
    for (int object : violating.stream().sorted(Comparator.comparingInt(tree::rank)).toList()) {
      int above = tree.parent(object);
      int waypoint = HeapGraph.NONE;
      for (int steps = 0; above != HeapGraph.NONE && !tops.containsKey(above); steps++) {
        waypoint = steps == 16 ? above : waypoint;
        above = tree.parent(above);
      }
      int top = above == HeapGraph.NONE ? HeapGraph.NONE : tops.getOrDefault(above, HeapGraph.NONE);
      if (waypoint != HeapGraph.NONE) {
        tops.put(waypoint, top);
      }
      tops.put(object, top == HeapGraph.NONE && !roles.isPlumbing(object) ? object : top);
    }
    tops.values().removeIf(top -> top == HeapGraph.NONE);
    return tops;
  }

  private List<Violation> describe(List<Held> all, boolean asserted) {
    if (all.isEmpty()) {
      return List.of();
    }
    TopLabels labels = new TopLabels(heap, all.stream().map(Held::tops).toList());
    Territories territories = new Territories(heap, labels, all.size() + 1);
    BitSet oneOffs = new BitSet();
    BitSet noBugs = new BitSet();
    for (int i = 0; !asserted && i < all.size(); i++) {
      oneOffs.set(i + 1, !labels.keepsApplication(i + 1) && isOneOffOfTheJdk(all.get(i)));
      noBugs.set(i + 1, oneOffs.get(i + 1) || TestRunners.declare(all.get(i).key()));
    }
    for (Territories.Overlap overlap : territories.overlaps()) {
      if (!asserted && overlap.from > 0 && !noBugs.get(overlap.from) && !noBugs.get(overlap.to)) {
        int fewer =
            Math.min(
                all.get(overlap.from - 1).tops().size(), all.get(overlap.to - 1).tops().size());
        if (overlap.objects >= SAME_OBJECTS * fewer) {
          territories.join(overlap.from, overlap.to);
        }
      }
    }
    territories.discountShared();
    double[] bytes = new double[all.size() + 1];
    IntStream.rangeClosed(1, all.size())
        .forEach(label -> bytes[territories.groupOf(label)] += territories.bytesOf(label));
    List<Violation> violations = new ArrayList<>();
    for (int label = 1; label <= all.size(); label++) {
      Held held = all.get(label - 1);
      int group = territories.groupOf(label);
      boolean estimated = held.alive().stream().anyMatch(one -> one.suspect().weight() > 1);
      Pile.Size size =
          new Pile.Size(all.get(group - 1).key(), Math.round(bytes[group]), 0, estimated);
      Pile.Nature nature =
          oneOffs.get(label) ? Pile.Nature.JDK_CACHE : natureOf(held, labels.loaders(label));
      violations.add(new Violation(asserted, pile(held, asserted, nature, size)));
    }
    return violations;
  }

  private boolean isOneOffOfTheJdk(Held held) {
    boolean allParts = held.alive().stream().allMatch(this::isPartOfJdkObject);
    return (allParts
            || (held.holdings().get(0).inJdk()
                && held.alive().stream().allMatch(one -> one.suspect().jdkMaker() != 0)))
        && held.alive().stream()
                .filter(one -> !allParts || canPileUp(one.object()))
                .mapToInt(one -> one.suspect().occasion())
                .distinct()
                .count()
            <= Violation.MOST_OCCASIONS_OF_A_ONE_OFF;
  }

  /**
   * Whether one of the JDK's objects made this for its own workings, and was not given it: a list's
   * table, the head of a lock's queue, a counter's cells, a method's cache. The class that declares
   * the field then declares or creates the part too.
   */
  private boolean isPartOfJdkObject(Alive one) {
    int object = one.object();
    int edge = tree.edge(tree.edge(object) == HeapGraph.ELEMENT ? tree.parent(object) : object);
    if (edge < 0 || roles.canHold(edge) || roles.hasKeyAndValue(object)) {
      return false;
    }
    HeapClass declarer = graph.field(edge).declarer();
    int family = Suspect.familyOf(declarer.name());
    return roles.isOwnPart(tree.parent(object), tree.edge(object), object)
        || (roles.isJdk(declarer)
            && (family == one.suspect().jdkMaker()
                || family == Suspect.familyOf(graph.classOf(object).name())));
  }

  /**
   * An owner has few tables and empty parts, whoever made them. Nodes link to more of their kind.
   */
  private boolean canPileUp(int part) {
    boolean[] links = {false};
    graph.forEachReference(part, (field, target) -> links[0] |= field >= 0);
    return links[0];
  }

  private Pile.Nature natureOf(Held held, long loaders) {
    Holding.Form form = held.holdings().get(0).form();
    if (form == Holding.Form.THREAD) {
      return Pile.Nature.THREADS;
    } else if (2 * loaders >= held.tops().size()) {
      return Pile.Nature.LOADERS;
    }
    return form == Holding.Form.THREAD_LOCAL ? Pile.Nature.THREAD_LOCAL : Pile.Nature.PLAIN;
  }

  private Pile pile(Held held, boolean asserted, Pile.Nature nature, Pile.Size size) {
    HeapClass type = commonestClass(held.tops());
    int example =
        held.tops().stream()
            .filter(top -> graph.classOf(top) == type)
            .min(Comparator.comparingInt(tree::rank))
            .orElseThrow();
    Map<Boolean, List<Alive>> byClass =
        held.alive().stream()
            .collect(Collectors.partitioningBy(one -> graph.classOf(one.object()) == type));
    List<Alive> members = byClass.getOrDefault(true, List.of());
    Holding holding = held.holdings().get(0);
    Set<Integer> above = Arrays.stream(tree.path(example)).boxed().collect(Collectors.toSet());
    Holding onPath =
        held.holdings().stream()
            .filter(one -> above.contains(one.target()))
            .findFirst()
            .orElse(holding);
    Root local = tree.localAbove(holding.target());
    boolean onlyLocals =
        holding.form() != Holding.Form.THREAD
            && held.holdings().stream().allMatch(one -> tree.isHeldByMethod(one.target()));
    PathSteps steps = new PathSteps(heap);
    return new Pile(
        held.key(),
        nature,
        type.stableName(),
        count(held, members, asserted),
        size,
        new Pile.Place(
            holding.holder(),
            steps.steps(onPath, example, false),
            local != null && onlyLocals ? steps.threadName(local.thread()) : null,
            holding.owner(),
            holding.target(),
            example,
            Pile.Detail.NONE),
        null,
        new Pile.Marked(
            members.stream().map(Alive::number).toList(),
            byClass.getOrDefault(false, List.of()).stream().map(Alive::number).toList(),
            List.of()));
  }

  /** With a bias towards the application's own classes, and away from keys. */
  private HeapClass commonestClass(Set<Integer> objects) {
    Map<HeapClass, Double> scores = new LinkedHashMap<>();
    for (int object : objects) {
      HeapClass type = graph.classOf(object);
      scores.merge(
          type,
          Piles.interestOf(heap, type, roles.isKey(tree.edge(object)))
              * (roles.isPlumbing(type) ? 1e-9 : 1),
          Double::sum);
    }
    return Collections.max(scores.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** An escaped object's own parts do not count, but the older links of a chain do. */
  private static long count(Held held, List<Alive> members, boolean asserted) {
    Set<Integer> occasions =
        members.stream()
            .filter(one -> held.tops().contains(one.object()))
            .map(one -> one.suspect().occasion())
            .collect(Collectors.toSet());
    // Two hooks may have heard one object, and one line may assert the same thing twice.
    Map<Integer, Float> weights = new HashMap<>();
    members.stream()
        .filter(
            one ->
                asserted
                    || held.tops().contains(one.object())
                    || !occasions.contains(one.suspect().occasion()))
        .forEach(one -> weights.merge(one.object(), one.suspect().weight(), Math::max));
    return Math.max(1, Math.round(weights.values().stream().mapToDouble(Float::doubleValue).sum()));
  }
}
