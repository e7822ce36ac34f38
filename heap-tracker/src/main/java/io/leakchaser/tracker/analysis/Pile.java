package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Growth;
import io.leakchaser.tracker.verdict.Survivor;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The survivors of one holder, on their way to becoming a group. */
final class Pile {
  final String kind;

  /** The largest first. */
  final List<Holding> holdings = new ArrayList<>();

  final List<Alive> survivors = new ArrayList<>();

  /** Tells piles of one holder apart: threads by the method that created them. */
  final String key;

  @Nullable String excuse;
  @Nullable Growth growth;

  /** Set if what grows is an array, and not the number of objects. */
  @Nullable Alive array;

  /** The objects whose descendants are the pile's memory. */
  final Set<Integer> tops = new LinkedHashSet<>();

  Pile(String kind, String key) {
    this.kind = kind;
    this.key = key;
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

  /** The odd object that no transaction made is only the program going about its business. */
  boolean isWorthANote() {
    return survivors.stream().anyMatch(alive -> alive.suspect().type() != Survivor.UNOWNED)
        || occasions() > 3;
  }

  long occasions() {
    return survivors.stream().mapToDouble(Alive::occasion).distinct().count();
  }
}
