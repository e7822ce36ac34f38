package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.report.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Sorts into piles the objects that are findings one by one: escapes and failed assertions. */
final class Violations {
  private final PathTree tree;
  private final Roles roles;
  private final Holders holders;

  Violations(PathTree tree, Roles roles, Holders holders) {
    this.tree = tree;
    this.roles = roles;
    this.holders = holders;
  }

  /** One pile for each line that asserts and each holder. */
  List<Pile> ofAssertions(List<Alive> failed) {
    List<Pile> piles = new ArrayList<>();
    failed.stream()
        .collect(
            Collectors.groupingBy(
                a -> a.suspect().origin(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(ofOneLine -> piles.addAll(piles(Finding.ASSERTION, ofOneLine)));
    return piles;
  }

  List<Pile> ofEscapes(List<Alive> escaped) {
    return piles(Finding.ESCAPE, escaped);
  }

  private List<Pile> piles(String kind, List<Alive> violations) {
    if (violations.isEmpty()) {
      return List.of();
    }
    Map<Integer, Integer> tops = tops(violations);
    ToIntFunction<Alive> topOf = alive -> tops.getOrDefault(alive.object(), alive.object());
    Map<String, Pile> byHolder = new LinkedHashMap<>();
    holders
        .of(violations, topOf)
        .forEach(
            (holding, held) -> {
              String key = holding.holder();
              if (holding.form() == Holding.Form.THREAD) {
                key +=
                    held.stream()
                        .filter(a -> a.object() == holding.target())
                        .map(a -> a.suspect().origin())
                        .toList();
              }
              Pile pile = byHolder.computeIfAbsent(key, k -> new Pile(kind, k));
              pile.add(holding, held);
              held.forEach(alive -> pile.tops.add(topOf.applyAsInt(alive)));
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
}
