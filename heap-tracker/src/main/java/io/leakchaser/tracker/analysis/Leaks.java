package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Progress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;

/** Sorts the survivors that only growth can condemn into piles, and reads the births of each. */
final class Leaks {
  private final PathTree tree;
  private final HeapGraph graph;
  private final Holders holders;
  private final Roles roles;
  private final Question question;
  private final IntUnaryOperator descendants;

  Leaks(
      PathTree tree,
      Roles roles,
      Holders holders,
      Question question,
      IntUnaryOperator descendants) {
    this.tree = tree;
    this.roles = roles;
    this.holders = holders;
    this.question = question;
    this.descendants = descendants;
    graph = tree.graph();
  }

  List<Pile> of(List<Alive> survivors) {
    List<Pile> piles = new ArrayList<>();
    List<Alive> others = takeThreadsAndClasses(survivors, piles);
    Map<Holding, List<Alive>> holdings = holders.of(others, Alive::object);
    absorbParts(holdings);
    Map<String, Pile> byHolder = new LinkedHashMap<>();
    Map<List<Integer>, String> chains = new HashMap<>();
    List<Holding> largestFirst = new ArrayList<>(holdings.keySet());
    largestFirst.sort(Comparator.comparingInt((Holding h) -> -descendants.applyAsInt(h.target())));
    for (Holding holding : largestFirst) {
      String key = holding.holder();
      // Shortest paths reach the old half of a list from its head and the young half from its tail.
      if (holding.link() != null && holding.owner() != HeapGraph.NONE) {
        key =
            chains.computeIfAbsent(
                List.of(holding.owner(), holding.link().index()), k -> holding.holder());
      }
      Pile pile = byHolder.computeIfAbsent(key, k -> new Pile(Finding.LEAK, k));
      pile.add(holding, holdings.getOrDefault(holding, List.of()));
      pile.tops.add(holding.target());
    }
    SoftCaches softCaches = new SoftCaches(tree, byHolder.values(), descendants);
    for (Pile pile : byHolder.values()) {
      DeadEntries dead = new DeadEntries(pile, tree, roles);
      dead.leaveOutTheUnproven();
      if (!dead.areMostOfThePile()) {
        if (softCaches.includes(pile)) {
          pile.settle(Births.only(Births.Pattern.OLD_ONES_DIED, Moment.START), question);
        } else {
          readBirths(pile, question.progress());
        }
        piles.add(pile);
      } else if (dead.areKnownToBeKept()) {
        pile.nature = Group.Nature.CLEARED;
        pile.awaitsClearing = dead.haveOthersYetToBeCleared();
        readBirths(
            pile, pile.awaitsClearing ? dead.clearedPartOfTheRun(question) : question.progress());
        piles.add(pile);
      }
    }
    return piles;
  }

  private void readBirths(Pile pile, Progress progress) {
    List<Alive> dated = pile.datedSurvivors(graph, roles);
    pile.settle(Births.of(dated.stream().map(Alive::survivor).toList(), progress), question);
  }

  /** Running threads and loaded classes have no field to blame. Returns the other survivors. */
  private List<Alive> takeThreadsAndClasses(List<Alive> survivors, List<Pile> piles) {
    Map<String, Pile> candidates = new LinkedHashMap<>();
    List<Alive> others = new ArrayList<>();
    for (Alive alive : survivors) {
      HeapClass type = graph.asClass(alive.object());
      Holding holding;
      String key;
      if (tree.isRunningThread(alive.object())) {
        holding =
            new Holding(
                Holding.THREADS, HeapGraph.NONE, alive.object(), null, Holding.Form.THREAD, false);
        key = Holding.THREADS + " " + alive.suspect().origin();
      } else if (type != null) {
        holding =
            new Holding(
                Holding.CLASSES, HeapGraph.NONE, alive.object(), null, Holding.Form.CLASSES, false);
        key = Holding.CLASSES + " " + type.loader();
      } else {
        others.add(alive);
        continue;
      }
      Pile pile =
          candidates.computeIfAbsent(
              key,
              k ->
                  new Pile(
                      Finding.LEAK, holding.form() == Holding.Form.THREAD ? k : Holding.CLASSES));
      pile.add(holding, List.of(alive));
      pile.tops.add(alive.object());
    }
    Map<Integer, Pile> leaking = new HashMap<>();
    for (Pile pile : candidates.values()) {
      boolean threads = pile.holding().form() == Holding.Form.THREAD;
      if (threads || pile.occasions() > Pile.FEW_OCCASIONS) {
        if (threads) {
          addUntrackedSiblings(pile);
        }
        readBirths(pile, question.progress());
        piles.add(pile);
        if (pile.isCandidate) {
          pile.tops.forEach(top -> leaking.putIfAbsent(top, pile));
        }
      }
    }
    if (!leaking.isEmpty()) {
      BitSet below = new BitSet();
      leaking.keySet().forEach(below::set);
      tree.addDescendants(below);
      others.removeIf(alive -> below.get(alive.object()));
    }
    return others;
  }

  /** While sampling, most threads are not tracked. Those with the same kind of name are alike. */
  private void addUntrackedSiblings(Pile pile) {
    if (pile.survivors.stream().anyMatch(alive -> alive.suspect().weight() > 1)) {
      Set<String> kinds = pile.tops.stream().map(this::kindOfThread).collect(Collectors.toSet());
      graph.roots().stream()
          .filter(
              root ->
                  root.kind() == Root.Kind.THREAD && kinds.contains(kindOfThread(root.object())))
          .forEach(root -> pile.tops.add(root.object()));
    }
  }

  private String kindOfThread(int thread) {
    int name = graph.reference(thread, "name");
    String text = name == HeapGraph.NONE ? null : graph.string(name);
    return graph.classOf(thread).name() + " " + String.valueOf(text).replaceAll("\\d+", "");
  }

  /**
   * A path that only one leaked object was sampled on has its anchor inside that object. Such a
   * holding goes to the nearest pile around it, or else to the outermost of its own sort. If it may
   * be a young leak inside a registry, it also stays, so that it can be watched.
   */
  private void absorbParts(Map<Holding, List<Alive>> holdings) {
    Map<Integer, Holding> byTarget = new HashMap<>();
    Set<Holding> parts = new LinkedHashSet<>();
    holdings.forEach(
        (holding, held) -> {
          if (Alive.occasions(held) <= Pile.FEW_OCCASIONS) {
            parts.add(holding);
            byTarget.putIfAbsent(holding.target(), holding);
          } else {
            byTarget.put(holding.target(), holding);
          }
        });
    Map<Holding, Holding> moves = new HashMap<>();
    for (Holding part : parts) {
      for (int at = part.target(); at != HeapGraph.NONE; at = tree.parent(at)) {
        Holding around = byTarget.get(at);
        if (around != null && !around.equals(part)) {
          moves.put(part, around);
          if (!parts.contains(around)) {
            break;
          }
        }
      }
    }
    Set<String> named =
        holdings.keySet().stream()
            .filter(holding -> !moves.containsKey(holding))
            .map(Holding::holder)
            .collect(Collectors.toSet());
    moves.forEach(
        (part, around) ->
            Objects.requireNonNull(holdings.get(around))
                .addAll(holdings.getOrDefault(part, List.of())));
    holdings
        .entrySet()
        .removeIf(
            held ->
                moves.containsKey(held.getKey())
                    && (named.contains(held.getKey().holder())
                        || !mayBeYoungLeak(held.getValue())));
  }

  /** Two occasions are the fewest whose paths meet at the holder. */
  private boolean mayBeYoungLeak(List<Alive> held) {
    return Alive.occasions(held) > 1 && question.isAnyAfterTheFirstLook(held);
  }
}
