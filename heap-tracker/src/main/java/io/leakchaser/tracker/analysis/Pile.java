package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Moment;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The survivors of one holder, on their way to becoming a group. */
final class Pile {
  /** With survivors of no more occasions than this, a holding is a part of something. */
  static final int FEW_OCCASIONS = 3;

  /** With this many of its objects tracked, a container's own nodes are not needed as evidence. */
  private static final int ENOUGH_CONTENTS = 24;

  final String kind;

  /** The largest first. */
  final List<Holding> holdings = new ArrayList<>();

  final List<Alive> survivors = new ArrayList<>();

  /** Tells piles of one holder apart: threads by the method that created them. */
  final String key;

  /** The objects whose descendants are the pile's memory. */
  final Set<Integer> tops = new LinkedHashSet<>();

  Births births = Births.only(Births.Pattern.TOO_FEW, Moment.START);
  @Nullable Bound bound;

  /** Whether it may become a finding. Only such piles merge, and take in the piles inside them. */
  boolean isCandidate;

  /** Set if what grows is an array, and not the number of objects. */
  @Nullable Alive array;

  /** See {@link Group#awaitsClearing}. */
  boolean awaitsClearing;

  /** Set where the path does not tell. */
  Group.@Nullable Nature nature;

  Pile(String kind, String key) {
    this.kind = kind;
    this.key = key;
    isCandidate = !isLeak();
  }

  void add(Holding holding, List<Alive> held) {
    holdings.add(holding);
    survivors.addAll(held);
  }

  Holding holding() {
    return holdings.get(0);
  }

  boolean isLeak() {
    return kind.equals(Finding.LEAK);
  }

  /** A container copies its table as it grows, and often its nodes, so their births mislead. */
  List<Alive> datedSurvivors(HeapGraph graph, Roles roles) {
    List<Alive> contents =
        survivors.stream().filter(alive -> !roles.isPlumbing(alive.object())).toList();
    return (contents.size() >= ENOUGH_CONTENTS ? contents : survivors)
        .stream().filter(alive -> !isTable(alive, graph)).toList();
  }

  private static boolean isTable(Alive alive, HeapGraph graph) {
    return graph.classOf(alive.object()).isObjectArray() && graph.length(alive.object()) >= 256;
  }

  void settle(Births read, Question question) {
    births = read;
    isCandidate =
        (births.areSteady()
                || births.late() != null
                || question.rising().contains(key)
                || question.reported().contains(key))
            && !TestRunners.declare(key);
  }

  /** The odd object that no transaction made is only the program going about its business. */
  boolean isWorthANote() {
    return array != null
        || survivors.stream().anyMatch(alive -> alive.survivor().isOwned())
        || occasions() > FEW_OCCASIONS;
  }

  long objectCount(IntUnaryOperator descendants) {
    return tops.stream().mapToLong(descendants::applyAsInt).sum();
  }

  /** In seconds. */
  double newestBirth() {
    return survivors.stream().mapToDouble(alive -> alive.birth().seconds()).max().orElse(0);
  }

  long occasions() {
    return Alive.occasions(survivors);
  }
}
