package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Progress;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** The survivors of one pile that are, or hang from, a cleared reference or its entry. */
final class DeadEntries {
  private final Pile pile;
  private final PathTree tree;
  private final Roles roles;
  private final boolean areMostOfThePile;

  /** The birth of the oldest that is known to have been kept, in seconds; infinite if none is. */
  private final double keptFrom;

  DeadEntries(Pile pile, PathTree tree, Roles roles) {
    this.pile = pile;
    this.tree = tree;
    this.roles = roles;
    List<Alive> dead = pile.survivors.stream().filter(this::includes).toList();
    areMostOfThePile = 2 * dead.size() > pile.survivors.size();
    keptFrom = dead.isEmpty() ? Double.POSITIVE_INFINITY : oldestKept(dead);
  }

  /**
   * An entry is known to have been kept if others were added, and have died in their turn, since it
   * was seen to be dead. Age alone proves nothing: one late collection can clear a whole run's
   * entries, which a healthy map holds until it is next used.
   */
  private double oldestKept(List<Alive> dead) {
    float newest = newestBirth().seconds();
    DoubleSummaryStatistics births =
        dead.stream()
            .filter(alive -> alive.suspect().deadEntrySince() < newest)
            .filter(alive -> !isReferenceInsideAnEntry(alive.object()))
            .mapToDouble(alive -> alive.birth().seconds())
            .summaryStatistics();
    // A single reference may have been read before its constructor had run.
    return births.getCount() > 1 ? births.getMin() : Double.POSITIVE_INFINITY;
  }

  boolean areMostOfThePile() {
    return areMostOfThePile;
  }

  boolean areKnownToBeKept() {
    return Double.isFinite(keptFrom);
  }

  /** Takes those out of the pile that are older than any that is known to have been kept. */
  void leaveOutTheUnproven() {
    pile.survivors.removeIf(alive -> includes(alive) && alive.birth().seconds() < keptFrom);
  }

  private boolean includes(Alive alive) {
    return tree.isUnderClearedEntry(alive.object());
  }

  /** Such a reference may have been cleared long before the entry died. */
  private boolean isReferenceInsideAnEntry(int object) {
    if (!roles.isReference(object) || tree.parent(object) == HeapGraph.NONE) {
      return false;
    }
    int parent = tree.parent(object);
    boolean isPayload = roles.isKeyOrValue(tree.edge(object)) && !roles.isReference(parent);
    int above = isPayload ? tree.parent(parent) : parent;
    return above != HeapGraph.NONE && tree.isUnderClearedEntry(above);
  }

  /** Whether the pile has more dead entries, which count only once they are cleared. */
  boolean haveOthersYetToBeCleared() {
    BitSet below = new BitSet();
    pile.tops.forEach(below::set);
    tree.addDescendants(below);
    return tree.deadEntries().anyMatch(below::get);
  }

  /**
   * The part of the run whose dead entries have been cleared. A concurrent cycle clears only what
   * was dead when it began, which may be any time after the cycle before it.
   */
  Progress clearedPartOfTheRun(Question question) {
    List<Moment> clearings = question.clearings();
    Moment end = newestBirth();
    if (clearings.size() > 1 && clearings.get(clearings.size() - 2).seconds() > end.seconds()) {
      end = clearings.get(clearings.size() - 2);
    }
    Progress whole = question.progress();
    return new Progress(whole.start(), end, whole.typeCounts(), List.of());
  }

  private Moment newestBirth() {
    return pile.datedSurvivors(tree.graph(), roles).stream()
        .filter(this::includes)
        .map(Alive::birth)
        .max(Comparator.comparing(Moment::seconds))
        .orElse(Moment.START);
  }
}
