package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathSteps;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.StableNames;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Measurement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes down a measured pile as a group. */
final class Describer {
  private static final int MOST_NUMBERS = 64;
  private static final int CHART_POINTS = 20;

  private final PathTree tree;
  private final HeapGraph graph;
  private final Roles roles;
  private final PathSteps paths;
  private final PileMembership membership;
  private final Routes routes;
  private final boolean complete;

  Describer(PathTree tree, Roles roles, PileMembership membership, boolean complete) {
    this.complete = complete;
    routes = new Routes(tree, roles, membership);
    this.tree = tree;
    this.roles = roles;
    this.membership = membership;
    graph = tree.graph();
    paths = new PathSteps(tree, roles);
  }

  Group describe(PileMembership.Tally tally, boolean withRoute) {
    Pile pile = tally.pile;
    List<PileMembership.Tally> parts =
        membership.tallies().stream().filter(t -> t.head == tally).toList();
    List<Alive> members =
        pile.survivors.stream()
            .filter(alive -> graph.classOf(alive.object()) == tally.members.type())
            .filter(alive -> !pile.isLeak() || membership.isMember(alive.object()))
            .toList();
    List<Alive> oldestFirst =
        members.stream().sorted(Comparator.comparing(alive -> alive.birth().work())).toList();
    Group.Size size = size(tally, members, parts.stream().mapToLong(part -> part.bytes).sum());
    HeapClass element = pile.array == null ? null : ownElementClass(pile.array.object());
    return new Group(
        pile.key,
        pile.kind,
        element == null ? nature(tally) : Group.Nature.PLAIN,
        StableNames.stable((element == null ? tally.members.type() : element).name()),
        size,
        pile.awaitsClearing,
        place(tally, parts),
        // What the holder had before sampling began has no births, and is no part of the leak.
        pile.births.areSteady()
            ? pile.births.withShare(
                Math.min(pile.births.share(), (double) size.leaked() / Math.max(1, size.count())))
            : pile.births,
        pile.bound,
        oldestFirst.stream().limit(MOST_NUMBERS).map(Alive::number).toList(),
        examples(pile, members),
        pile.array == null ? births(pile.survivors, size.leaked()) : enlargements(pile.array),
        withRoute ? routes.of(tally, oldestFirst) : null,
        null);
  }

  private Group.Size size(PileMembership.Tally tally, List<Alive> members, long bytes) {
    Pile pile = tally.pile;
    if (!pile.isLeak()) {
      long count = violating(pile, members);
      return new Group.Size(
          count, count, bytes, members.stream().anyMatch(alive -> alive.suspect().weight() > 1));
    }
    if (pile.array != null) {
      long used = usedElements(pile.array.object());
      return new Group.Size(used, used, bytes, false);
    }
    long copied = Math.max(1, tally.memberCount());
    Estimate sampled = estimate(members);
    // A graph that lacks part of the holder still tells what one member retains.
    long held =
        complete || !sampled.hasEnoughSamples()
            ? copied
            : Math.max(copied, Math.round(sampled.count()));
    long leaked = leaked(pile, sampled, held);
    return new Group.Size(
        held, leaked, (long) ((double) bytes / copied * held), !complete || leaked != held);
  }

  /** An array that is the only holder of most of its elements piles those up, and not itself. */
  private @Nullable HeapClass ownElementClass(int array) {
    Set<Integer> own = new HashSet<>();
    graph.forEachReference(
        array,
        (field, target) -> {
          if (field == HeapGraph.ELEMENT && tree.isAlive(target) && tree.parent(target) == array) {
            own.add(target);
          }
        });
    return own.isEmpty() || 2L * own.size() <= usedElements(array)
        ? null
        : Members.vote(own, own, tree, roles).type();
  }

  private long usedElements(int array) {
    HeapClass type = graph.classOf(array);
    if (!type.isArray()) {
      return Objects.requireNonNullElse(graph.string(array), " ").length();
    }
    return type.isObjectArray()
        ? IntStream.range(0, graph.length(array))
            .filter(index -> graph.element(array, index) != HeapGraph.NONE)
            .count()
        : Math.max(graph.usedLength(array), graph.length(array) / 2);
  }

  private Group.Place place(PileMembership.Tally tally, List<PileMembership.Tally> parts) {
    Pile pile = tally.pile;
    Holding holding = pile.holding();
    List<Holding> all = parts.stream().flatMap(part -> part.pile.holdings.stream()).toList();
    Root local = tree.localAbove(holding.target());
    boolean onlyLocals =
        holding.form() != Holding.Form.THREAD
            && holding.form() != Holding.Form.CLASSES
            && all.stream().allMatch(one -> tree.isHeldByMethod(one.target()));
    int example = tally.members.example();
    return new Group.Place(
        holding.holder(),
        all.stream()
            .map(Holding::holder)
            .filter(holder -> !holder.equals(holding.holder()))
            .distinct()
            .toList(),
        paths.steps(holdingOf(pile, example), example, pile.isLeak()),
        local != null && onlyLocals ? paths.threadName(local.thread()) : null);
  }

  private static Estimate estimate(List<Alive> some) {
    return Estimate.of(some.stream().mapToDouble(alive -> alive.suspect().weight()).toArray());
  }

  /** The graph counts exactly, but cannot tell the leak from what the holder keeps rightly. */
  private static long leaked(Pile pile, Estimate sampled, long held) {
    Births.Late late = pile.births.late();
    if (!pile.births.areSteady()) {
      return late == null || late.share() >= 0.8 ? held : Math.round(late.share() * held);
    }
    // Fewer were made while we watched than are there, so the rest came with start-up.
    double made = sampled.isSurelyFarBelow(held) ? sampled.count() : held;
    double share = pile.births.share();
    // The share comes from all survivors and is applied to the members, so both must bear it out.
    boolean amongHealthy =
        share < 0.8
            && sampled.surelyHas(1 - share)
            && estimate(pile.survivors).surelyHas(1 - share);
    return Math.max(1, Math.round(amongHealthy ? share * made : made));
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

  private static Group.Nature nature(PileMembership.Tally tally) {
    Holding.Form form = tally.pile.holding().form();
    if (tally.pile.nature != null) {
      return tally.pile.nature;
    } else if (tally.pile.array != null) {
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

  private static List<Measurement> births(List<Alive> survivors, long count) {
    List<Alive> sorted = new ArrayList<>(survivors);
    sorted.sort(Comparator.comparing(alive -> alive.birth().seconds()));
    double total = sorted.stream().mapToDouble(alive -> alive.survivor().weight()).sum();
    List<Measurement> births = new ArrayList<>();
    double sum = 0;
    for (int i = 0; i < sorted.size(); i++) {
      sum += sorted.get(i).survivor().weight();
      if (i == sorted.size() - 1 || sum / total * CHART_POINTS >= births.size()) {
        births.add(new Measurement(sorted.get(i).birth(), Math.round(count * sum / total)));
      }
    }
    return births;
  }

  private static List<Measurement> enlargements(Alive array) {
    return array.suspect().steps().stream()
        .map(step -> new Measurement(step.moment(), step.length()))
        .toList();
  }
}
