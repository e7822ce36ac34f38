package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.PathSearch;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Survivor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** From a snapshot and its suspects to groups. */
public final class Analysis {
  private static final int MOST_FINDINGS = 200;
  private static final int MOST_NOTES = 20;

  private final Question question;
  private final Roles roles;
  private final PathTree tree;
  private final Holders holders;
  private final Judge judge;
  private final List<Alive> alive;
  private final int[] deadlines;
  private final NativeLeaks nativeLeaks;

  private Analysis(
      HeapGraph graph, Question question, List<Suspect> suspects, Consumer<String> progress) {
    this.question = question;
    int marker = Marker.find(graph, question.marker());
    int[] objects = Marker.referents(graph, marker, "objects");
    deadlines = Marker.referents(graph, marker, "deadlines");
    BitSet thatMatter = new BitSet();
    IntStream.concat(Arrays.stream(objects), Arrays.stream(deadlines))
        .filter(object -> object != HeapGraph.NONE)
        .forEach(thatMatter::set);
    BlockOwners owners = new BlockOwners(graph, objects);
    owners.candidates().forEach(thatMatter::set);
    progress.accept(String.format(Locale.ROOT, "searching %,d objects", graph.size()));
    roles = new Roles(graph, question.collections());
    tree = PathSearch.run(graph, roles, thatMatter);
    progress.accept("finding holders");
    holders = new Holders(tree, roles);
    judge = new Judge(question, tree.descendants());
    nativeLeaks = new NativeLeaks(question, suspects, owners.replace(objects, tree));
    alive = alive(suspects, objects);
  }

  public static Answer of(
      HeapGraph graph, Question question, List<Suspect> suspects, Consumer<String> progress) {
    return new Analysis(graph, question, suspects, progress).answer();
  }

  private List<Alive> alive(List<Suspect> suspects, int[] objects) {
    Set<List<Object>> seen = new HashSet<>();
    List<Alive> found = new ArrayList<>();
    for (int number = 0; number < objects.length; number++) {
      Suspect suspect = suspects.get(number);
      boolean pastDeadline = !tree.isAlive(deadlines[number]);
      boolean asserted = suspect.claim() == Suspect.Claim.ASSERTED;
      // Two hooks may have heard one object, and one line may assert the same thing twice.
      if (tree.isAlive(objects[number])
          && (pastDeadline || !asserted)
          && seen.add(List.of(objects[number], suspect.claim(), asserted ? suspect.origin() : 0))) {
        Survivor survivor = suspect.asSurvivor();
        found.add(new Alive(number, suspect, objects[number], pastDeadline, survivor));
      }
    }
    return found;
  }

  private Answer answer() {
    Violations violations = new Violations(tree, roles, holders);
    List<Pile> assertions = violations.ofAssertions(having(Suspect.Claim.ASSERTED, any -> true));
    List<Pile> escapes = violations.ofEscapes(having(Suspect.Claim.CHECKED, Alive::pastDeadline));

    List<Alive> inferred =
        new ArrayList<>(
            having(Suspect.Claim.INFERRED, one -> !question.strict() || one.pastDeadline()));
    inferred.addAll(having(Suspect.Claim.CHECKED, one -> !one.pastDeadline()));
    List<Pile> leaks = new Leaks(tree, holders, judge).of(inferred);
    new EnlargedArrays(tree.graph(), holders, question.now())
        .addTo(leaks, having(Suspect.Claim.ENLARGED, any -> true));

    List<Group> groups = new ArrayList<>(groups(assertions, false));
    groups.addAll(groups(escapes, true));
    Set<String> reported =
        groups.stream()
            .filter(g -> g.excuse() == null)
            .map(Group::holder)
            .collect(Collectors.toSet());
    groups(leaks, true).stream()
        .filter(group -> !reported.contains(group.holder()))
        .forEach(groups::add);
    Map<String, Long> populations = new HashMap<>(judge.populations().byHolder());
    groups.addAll(nativeLeaks.ownerless(number -> !tree.isAlive(deadlines[number]), populations));
    return new Answer(groups, new Populations(question.now(), populations));
  }

  private List<Alive> having(Suspect.Claim claim, Predicate<Alive> also) {
    return alive.stream().filter(one -> one.suspect().claim() == claim && also.test(one)).toList();
  }

  private List<Group> groups(List<Pile> piles, boolean merge) {
    if (piles.isEmpty()) {
      return List.of();
    }
    Territories territories =
        new Territories(worthMeasuring(piles), tree, roles, question.layout());
    Merger merger = new Merger();
    territories.survey(merger);
    territories.tallies().forEach(this::excuseOneOffCache);
    if (merge) {
      merger.merge(territories);
    }
    if (piles.stream().anyMatch(pile -> pile.excuse == null)) {
      territories.discountShared();
    }
    Describer describer = new Describer(tree, roles, territories);
    return territories.tallies().stream()
        .filter(tally -> tally.head == tally)
        .map(head -> withBlocks(describer.describe(head), head, territories))
        .toList();
  }

  private Group withBlocks(Group group, Territories.Tally head, Territories territories) {
    Stream<Alive> survivors =
        territories.tallies().stream()
            .filter(part -> part.head == head)
            .flatMap(part -> part.pile.survivors.stream());
    return group.kind().equals(Finding.ASSERTION)
        ? group
        : nativeLeaks.withBlocks(group, survivors, tree.graph());
  }

  /** A note inside a leak is a part of it, and would take that memory out of the leak's count. */
  private List<Pile> worthMeasuring(List<Pile> piles) {
    Comparator<Pile> largestFirst = Comparator.comparingLong(pile -> -judge.population(pile));
    List<Pile> chosen = new ArrayList<>();
    piles.stream()
        .filter(pile -> pile.excuse == null)
        .sorted(largestFirst)
        .limit(MOST_FINDINGS)
        .forEach(chosen::add);
    Set<Integer> tops =
        chosen.stream().flatMap(pile -> pile.tops.stream()).collect(Collectors.toSet());
    piles.stream()
        .filter(pile -> pile.excuse != null && (question.strict() || pile.isWorthANote()))
        .sorted(
            Comparator.comparingLong((Pile pile) -> -pile.occasions()).thenComparing(largestFirst))
        .limit(question.strict() ? MOST_FINDINGS : MOST_NOTES)
        .filter(pile -> Arrays.stream(tree.path(pile.holding().target())).noneMatch(tops::contains))
        .forEach(chosen::add);
    return chosen;
  }

  /** The table that a list keeps after its element has been removed, say. */
  private boolean isPartOfJdkContainer(int object) {
    return roles.isOwnPart(tree.parent(object), tree.edge(object), object)
        && !roles.hasKeyAndValue(object);
  }

  private void excuseOneOffCache(Territories.Tally tally) {
    Pile pile = tally.pile;
    if (pile.kind.equals(Finding.ESCAPE)
        && (pile.holding().inJdk() || pile.tops.stream().allMatch(this::isPartOfJdkContainer))
        && !tally.keepsApplication
        && pile.survivors.stream().allMatch(one -> one.suspect().madeByJdk())
        && !judge.pilesUp(pile)) {
      pile.excuse = "a one-off cache of the JDK, which keeps nothing of the application";
    }
  }
}
