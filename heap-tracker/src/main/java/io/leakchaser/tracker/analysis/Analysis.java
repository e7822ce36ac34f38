package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.PathSearch;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Births;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** From a graph and its suspects to groups. */
public final class Analysis {
  private static final int MOST_CANDIDATES = 200;
  private static final int MOST_OTHERS = 32;
  private static final int MOST_NEWCOMERS = 16;

  /** A holder of fewer objects than this is not watched for a sample or two. */
  private static final int OBJECTS_OF_A_NEWCOMER = 32;

  private final Question question;
  private final Roles roles;
  private final PathTree tree;
  private final Holders holders;
  private final List<Alive> alive;
  private final Located located;
  private final NativeLeaks nativeLeaks;
  private final IntUnaryOperator descendants;

  /**
   * Where the suspects are in the graph, in their order.
   *
   * @param deadlines the objects whose deaths are the deadlines
   * @param complete whether the graph has all of the heap
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Located(int[] objects, int[] deadlines, boolean complete) {}

  private Analysis(
      HeapGraph graph,
      Question question,
      List<Suspect> suspects,
      Located located,
      Consumer<String> progress) {
    this.question = question;
    this.located = located;
    int[] objects = located.objects();
    BitSet thatMatter = new BitSet();
    IntStream.concat(Arrays.stream(objects), Arrays.stream(located.deadlines()))
        .filter(object -> object != HeapGraph.NONE)
        .forEach(thatMatter::set);
    BlockOwners owners = new BlockOwners(graph, objects);
    owners.candidates().forEach(thatMatter::set);

    progress.accept(String.format(Locale.ROOT, "searching %,d objects", graph.size()));
    roles = new Roles(graph, question.collections());
    tree =
        isOfLiveHeap()
            ? PathSearch.runThroughCleared(graph, roles, thatMatter)
            : PathSearch.run(graph, roles, thatMatter);
    progress.accept("finding holders");
    holders = new Holders(tree, roles);
    descendants = tree.descendants();
    nativeLeaks = new NativeLeaks(question, suspects, owners.replace(objects, tree));
    alive = alive(suspects, objects);
  }

  public static List<Group> of(
      HeapGraph graph,
      Question question,
      List<Suspect> suspects,
      Located located,
      Consumer<String> progress) {
    return new Analysis(graph, question, suspects, located, progress).groups();
  }

  /**
   * The groups of the live heap.
   *
   * @param deadEntries hears the number of each suspect that is part of a dead entry, so that the
   *     next walk can tell whether its holder has kept it
   */
  public static List<Group> ofWalk(
      HeapGraph graph,
      Question question,
      List<Suspect> suspects,
      Located located,
      IntConsumer deadEntries) {
    Analysis analysis = new Analysis(graph, question, suspects, located, step -> {});
    analysis.alive.stream()
        .filter(one -> analysis.tree.isUnderClearedEntry(one.object()))
        .mapToInt(Alive::number)
        .forEach(deadEntries);
    return analysis.groups();
  }

  private boolean isOfLiveHeap() {
    return question.subject() == Question.Subject.GROWTH;
  }

  private boolean isPastDeadline(int number) {
    return !tree.isAlive(located.deadlines()[number]);
  }

  private List<Alive> alive(List<Suspect> suspects, int[] objects) {
    Map<List<Object>, Alive> found = new LinkedHashMap<>();
    for (int number = 0; number < objects.length; number++) {
      if (tree.isAlive(objects[number])) {
        Suspect suspect = suspects.get(number);
        boolean asserted = suspect.claim() == Suspect.Claim.ASSERTED;
        // Two hooks may have heard one object, and one line may assert the same thing twice.
        if (isPastDeadline(number) || !asserted) {
          found.merge(
              List.of(objects[number], suspect.claim(), asserted ? suspect.origin() : 0),
              new Alive(
                  number, suspect, objects[number], isPastDeadline(number), suspect.asSurvivor()),
              Analysis::weightier);
        }
      }
    }
    return List.copyOf(found.values());
  }

  /**
   * A sampled object may also stand for its off-heap block, with another weight. Which record comes
   * first varies over a run, so keeping that one would make even births look uneven.
   */
  private static Alive weightier(Alive first, Alive second) {
    return second.survivor().weight() > first.survivor().weight() ? second : first;
  }

  private List<Group> groups() {
    List<Group> groups = new ArrayList<>();
    if (question.subject() != Question.Subject.GROWTH) {
      Violations violations = new Violations(tree, roles, holders);
      groups.addAll(
          measure(violations.ofAssertions(having(Suspect.Claim.ASSERTED, any -> true)), false));
      groups.addAll(
          measure(violations.ofEscapes(having(Suspect.Claim.CHECKED, Alive::pastDeadline)), true));
    }
    if (question.subject() != Question.Subject.VIOLATIONS) {
      List<Alive> inferred =
          new ArrayList<>(
              having(Suspect.Claim.INFERRED, one -> !question.strict() || one.pastDeadline()));
      // A walk does not see the JVM's table of literals, so it cannot prove an identifier dead.
      inferred.addAll(having(Suspect.Claim.CHECKED, one -> isOfLiveHeap() || !one.pastDeadline()));
      List<Pile> leaks = new Leaks(tree, roles, holders, question, descendants).of(inferred);
      new EnlargedArrays(tree.graph(), holders, question)
          .addTo(leaks, having(Suspect.Claim.ENLARGED, any -> true));
      leaks.removeIf(this::isHeldByTheAgent);
      groups.addAll(measure(leaks, true));
    }
    groups.addAll(nativeLeaks.ownerless(this::isPastDeadline));
    return groups;
  }

  /** A report shares strings with the application's classes. A walk leaves the agent out anyway. */
  private boolean isHeldByTheAgent(Pile pile) {
    return !isOfLiveHeap()
        && Arrays.stream(tree.path(pile.holding().target())).anyMatch(roles::isOurs);
  }

  private List<Alive> having(Suspect.Claim claim, Predicate<Alive> also) {
    return alive.stream().filter(one -> one.suspect().claim() == claim && also.test(one)).toList();
  }

  private List<Group> measure(List<Pile> piles, boolean merge) {
    if (piles.isEmpty()) {
      return List.of();
    }
    PileMembership membership =
        new PileMembership(worthMeasuring(piles), tree, roles, question.layout());
    membership.tallies().stream().filter(tally -> tally.pile.isLeak()).forEach(this::findBound);
    Merger merger = new Merger(question.reported());
    boolean anyCandidate = piles.stream().anyMatch(pile -> pile.isCandidate);
    if (anyCandidate) {
      membership.survey(merger);
      membership.tallies().forEach(this::excuseOneOffCache);
      if (merge) {
        merger.merge(membership);
      }
      membership.discountShared();
    }
    Describer describer = new Describer(tree, roles, membership, located.complete());
    return membership.tallies().stream()
        .filter(tally -> tally.head == tally)
        .map(head -> withBlocks(describer.describe(head, isOfLiveHeap()), head, membership))
        .toList();
  }

  /** A cache that is still filling must not be merged with a leak beside it. */
  private void findBound(PileMembership.Tally tally) {
    Pile pile = tally.pile;
    Bound bound = new PileBounds(tree, roles).of(tally);
    pile.bound = bound;
    if (bound != null && !bound.isExceededBy(tally.memberCount())) {
      pile.isCandidate &= question.reported().contains(pile.key);
    }
  }

  private Group withBlocks(Group group, PileMembership.Tally head, PileMembership membership) {
    Stream<Alive> survivors =
        membership.tallies().stream()
            .filter(part -> part.head == head)
            .flatMap(part -> part.pile.survivors.stream());
    return group.kind().equals(Finding.ASSERTION)
        ? group
        : nativeLeaks.withBlocks(group, survivors, tree.graph());
  }

  /** A pile inside a candidate is a part of it, and would take that memory out of its count. */
  private List<Pile> worthMeasuring(List<Pile> piles) {
    List<Pile> chosen = new ArrayList<>();
    piles.stream()
        .filter(pile -> pile.isCandidate)
        .sorted(largestFirst(piles, pile -> pile.objectCount(descendants)))
        .limit(MOST_CANDIDATES)
        .forEach(chosen::add);
    Set<Integer> tops =
        chosen.stream().flatMap(pile -> pile.tops.stream()).collect(Collectors.toSet());
    Predicate<Pile> standsAlone =
        pile -> Arrays.stream(tree.path(pile.holding().target())).noneMatch(tops::contains);
    piles.stream()
        .filter(pile -> !pile.isCandidate && (question.strict() || pile.isWorthANote()))
        .sorted(largestFirst(piles, this::recentBytes))
        .filter(standsAlone)
        .limit(question.strict() ? MOST_CANDIDATES : MOST_OTHERS)
        .forEach(chosen::add);
    // A slow leak has few samples, and would long rank below all that the start-up left. One recent
    // sample is reason enough to count its holder, and the counts then decide.
    Set<Pile> taken = new HashSet<>(chosen);
    piles.stream()
        .filter(pile -> !pile.isCandidate && !taken.contains(pile))
        .filter(pile -> question.isAnyAfterTheFirstLook(pile.survivors))
        .filter(pile -> pile.objectCount(descendants) >= OBJECTS_OF_A_NEWCOMER)
        .sorted(largestFirst(piles, Pile::newestBirth))
        .filter(standsAlone)
        .limit(MOST_NEWCOMERS)
        .forEach(chosen::add);
    return chosen;
  }

  private static Comparator<Pile> largestFirst(List<Pile> piles, ToDoubleFunction<Pile> size) {
    Map<Pile, Double> sizes = new HashMap<>();
    piles.forEach(pile -> sizes.put(pile, size.applyAsDouble(pile)));
    return Comparator.comparing(pile -> -sizes.getOrDefault(pile, 0.0));
  }

  /** What is growing now deserves a watch more than what the start-up left. */
  private double recentBytes(Pile pile) {
    double now = Math.max(Float.MIN_NORMAL, question.now().seconds());
    return pile.survivors.stream()
        .mapToDouble(
            one -> Math.sqrt(one.survivor().bytes()) * Math.pow(one.birth().seconds() / now, 4))
        .sum();
  }

  /** The table that a list keeps after its element has been removed, say. */
  private boolean isPartOfJdkContainer(int object) {
    return roles.isOwnPart(tree.parent(object), tree.edge(object), object)
        && !roles.hasKeyAndValue(object);
  }

  private void excuseOneOffCache(PileMembership.Tally tally) {
    Pile pile = tally.pile;
    if (pile.kind.equals(Finding.ESCAPE)
        && (pile.holding().inJdk() || pile.tops.stream().allMatch(this::isPartOfJdkContainer))
        && !tally.keepsApplication
        && pile.survivors.stream().allMatch(one -> one.suspect().madeByJdk())
        && !Births.of(pile.survivors.stream().map(Alive::survivor).toList(), question.progress())
            .areSteady()) {
      pile.isCandidate = false;
      pile.nature = Group.Nature.JDK_CACHE;
    }
  }
}
