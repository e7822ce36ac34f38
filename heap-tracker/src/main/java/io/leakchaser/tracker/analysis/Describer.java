package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathText;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.StableNames;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Moment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes down a measured pile as a group. */
final class Describer {
  private static final int MOST_NUMBERS = 64;
  private static final int CHART_POINTS = 20;

  private final PathTree tree;
  private final HeapGraph graph;
  private final PathText paths;
  private final Territories territories;

  Describer(PathTree tree, Roles roles, Territories territories) {
    this.tree = tree;
    this.territories = territories;
    graph = tree.graph();
    paths = new PathText(tree, roles);
  }

  Group describe(Territories.Tally tally) {
    Pile pile = tally.pile;
    List<Territories.Tally> parts =
        territories.tallies().stream().filter(t -> t.head == tally).toList();
    List<Alive> members =
        pile.survivors.stream()
            .filter(alive -> graph.classOf(alive.object()) == tally.members.type())
            .filter(alive -> !pile.isLeak() || territories.isMember(alive.object()))
            .toList();
    long held = Math.max(1, tally.memberCount());
    long count = pile.isLeak() ? leaked(pile, members, held) : violating(pile, members);
    long bytes = parts.stream().mapToLong(part -> part.bytes).sum();
    boolean sampled = members.stream().anyMatch(alive -> alive.suspect().weight() > 1);
    boolean growing = pile.isLeak() && pile.excuse == null;
    Holding holding = pile.holding();
    int example = tally.members.example();
    return new Group(
        pile.kind,
        pile.excuse,
        holding.form() != Holding.Form.THREAD
            && holding.form() != Holding.Form.CLASSES
            && parts.stream()
                .flatMap(part -> part.pile.holdings.stream())
                .allMatch(h -> tree.isHeldByMethod(h.target())),
        holding.holder(),
        parts.stream()
            .flatMap(part -> part.pile.holdings.stream())
            .map(Holding::holder)
            .filter(holder -> !holder.equals(holding.holder()))
            .distinct()
            .toList(),
        nature(tally),
        StableNames.stable(tally.members.type().name()),
        count,
        pile.isLeak() ? (long) (bytes * Math.min(1, (double) count / held)) : bytes,
        pile.isLeak() ? count != held : sampled,
        paths.steps(holdingOf(pile, example), example, growing),
        spread(members),
        examples(pile, members),
        pile.array == null ? births(pile.survivors, count) : enlargements(pile.array),
        growing ? since(pile) : null,
        growing && parts.size() == 1 ? SlotSearch.of(pile, tree) : null);
  }

  /** The snapshot counts exactly, but cannot tell the leak from what the holder keeps rightly. */
  private static long leaked(Pile pile, List<Alive> members, long held) {
    if (pile.growth == null || !pile.growth.isLeak()) {
      return held;
    }
    double sampled = members.stream().mapToDouble(alive -> alive.suspect().weight()).sum();
    double error =
        Math.sqrt(
            members.stream()
                .mapToDouble(a -> a.suspect().weight() * (a.suspect().weight() - 1.0))
                .sum());
    // Fewer were made while we watched than are there, so the rest came with start-up.
    boolean preloaded = members.size() >= 10 && 1.2 * sampled + 3 * error < held;
    double share = pile.growth.share() < 0.8 ? pile.growth.share() : 1;
    return Math.max(1, Math.round(share * (preloaded ? sampled : held)));
  }

  /** An escaped object's own parts do not count, but the older links of a chain do. */
  private long violating(Pile pile, List<Alive> members) {
    Set<Double> occasions = new HashSet<>();
    members.stream()
        .filter(a -> pile.tops.contains(a.object()))
        .forEach(a -> occasions.add(a.occasion()));
    boolean assertion = pile.kind.equals(Finding.ASSERTION);
    return Math.max(
        1,
        Math.round(
            members.stream()
                .filter(
                    a ->
                        assertion
                            || pile.tops.contains(a.object())
                            || !occasions.contains(a.occasion()))
                .mapToDouble(alive -> alive.suspect().weight())
                .sum()));
  }

  private Holding holdingOf(Pile pile, int object) {
    Set<Integer> targets = pile.holdings.stream().map(Holding::target).collect(Collectors.toSet());
    int at = object;
    while (at != HeapGraph.NONE && !targets.contains(at)) {
      at = tree.parent(at);
    }
    int target = at;
    return pile.holdings.stream()
        .filter(h -> h.target() == target)
        .findFirst()
        .orElse(pile.holding());
  }

  private static Group.Nature nature(Territories.Tally tally) {
    Holding.Form form = tally.pile.holding().form();
    if (tally.pile.array != null) {
      return Group.Nature.ARRAY;
    } else if (form == Holding.Form.THREAD) {
      return Group.Nature.THREADS;
    } else if (form == Holding.Form.CLASSES) {
      return Group.Nature.CLASSES;
    } else if (2 * tally.loaders >= Math.max(1, tally.memberCount())) {
      return Group.Nature.LOADERS;
    }
    return form == Holding.Form.THREAD_LOCAL ? Group.Nature.THREAD_LOCAL : Group.Nature.PLAIN;
  }

  /** Members before other survivors, and both without the newest, which may be healthy. */
  private static List<Integer> examples(Pile pile, List<Alive> members) {
    Comparator<Alive> withStackFirst = Comparator.comparing(alive -> !alive.suspect().hasStack());
    return Stream.of(members, pile.survivors)
        .flatMap(some -> middleFirst(some).stream().sorted(withStackFirst).limit(MOST_NUMBERS))
        .map(Alive::number)
        .distinct()
        .toList();
  }

  private static List<Alive> middleFirst(List<Alive> some) {
    List<Alive> sorted = new ArrayList<>(some);
    sorted.sort(Comparator.comparing(alive -> alive.birth().work()));
    float middle = sorted.isEmpty() ? 0 : sorted.get(sorted.size() / 2).birth().work();
    sorted.sort(Comparator.comparing(alive -> Math.abs(alive.birth().work() - middle)));
    return sorted;
  }

  /** The oldest, which keeps the choice the same from one check to the next. */
  private static List<Integer> spread(List<Alive> members) {
    return members.stream()
        .sorted(Comparator.comparing(alive -> alive.birth().work()))
        .limit(MOST_NUMBERS)
        .map(Alive::number)
        .toList();
  }

  private static List<Group.Births> births(List<Alive> survivors, long count) {
    List<Alive> sorted = new ArrayList<>(survivors);
    sorted.sort(Comparator.comparing(alive -> alive.birth().seconds()));
    double total = sorted.stream().mapToDouble(alive -> alive.survivor().weight()).sum();
    List<Group.Births> births = new ArrayList<>();
    double sum = 0;
    for (int i = 0; i < sorted.size(); i++) {
      sum += sorted.get(i).survivor().weight();
      if (i == sorted.size() - 1 || sum / total * CHART_POINTS >= births.size()) {
        births.add(new Group.Births(sorted.get(i).birth(), Math.round(count * sum / total)));
      }
    }
    return births;
  }

  private static List<Group.Births> enlargements(Alive array) {
    return array.suspect().steps().stream()
        .map(step -> new Group.Births(step.moment(), step.length()))
        .toList();
  }

  private static Moment since(Pile pile) {
    return pile.growth == null ? Moment.START : pile.growth.since();
  }
}
