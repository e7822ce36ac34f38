package io.leakchaser.tracker.check;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.verdict.Bug;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Verdict;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.PoolLevels;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers the evidence on each pile of a survey, and has the rules decide. */
final class Judge {
  /** A bug, with what is known of each of its holders. */
  record Judged(Bug bug, Map<String, Sighting> sightings) {
    Sighting head() {
      return Objects.requireNonNull(sightings.get(bug.head().pile().key()));
    }
  }

  private final CheckOptions options;
  private final Checker.Shared shared;

  private final PoolLevels pools;
  private final DeclaredBounds bounds;

  Judge(Checker.Shared shared, PoolLevels pools, CheckOptions options) {
    this.pools = pools;
    this.shared = shared;
    this.options = options;

    bounds = new DeclaredBounds(shared.heap());
  }

  /**
   * Changes nothing. One bug is one finding, so a holder with a violation is not judged by growth.
   */
  List<Judged> judge(
      Survey survey, Evidence.Occasion occasion, boolean snapshotIsFresh, String exitingThread) {
    Map<String, Sighting> sightings = new LinkedHashMap<>();
    Set<String> violating = new HashSet<>();
    for (Sighting seen : survey.violations(snapshotIsFresh)) {
      sightings.put(seen.pile().key(), seen);
      if (seen.pile().nature() != Pile.Nature.JDK_CACHE && seen.pile().place().holder() != null) {
        violating.add(seen.pile().place().holder());
      }
    }
    for (Sighting seen : survey.piles()) {
      if (!violating.contains(seen.pile().place().holder())) {
        sightings.put(seen.pile().key(), seen);
      }
    }
    Evidence.Circumstances circumstances =
        new Evidence.Circumstances(
            occasion, shared.tracker().clock().now(), options.patience(), options.strict());
    Level heap = shared.level().level();
    List<Pile> piles =
        sightings.values().stream()
            .map(seen -> withItsBound(survey, seen.pile(), occasion))
            .toList();
    List<Verdict> verdicts =
        Piles.shareBounds(piles).stream()
            .map(pile -> Objects.requireNonNull(sightings.get(pile.key())).with(pile))
            .map(seen -> Verdict.of(evidence(survey, seen, heap, circumstances, exitingThread)))
            .toList();
    return Bug.of(verdicts).stream().map(bug -> new Judged(bug, sightings)).toList();
  }

  private Pile withItsBound(Survey survey, Pile pile, Evidence.Occasion occasion) {
    Evidence.Growth growth = Evidence.Growth.of(survey.watches, pile.key());
    Bound known = bounds.confirm(pile.bound(), growth.rise() != null || growth.reported() != null);
    return pile.with(
        known != null
            ? known
            : shared
                .inquiries()
                .boundOf(
                    pile.key(),
                    growth.latest().owners(),
                    growth.rise(),
                    occasion == Evidence.Occasion.UNASKED));
  }

  private Evidence evidence(
      Survey survey,
      Sighting seen,
      Level heap,
      Evidence.Circumstances circumstances,
      String exitingThread) {
    Evidence.Growth growth = Evidence.Growth.of(survey.watches, seen.pile().key());
    Pile pile = seen.pile();
    Demands.Demand demand =
        Demands.first(seen, growth.rise() == null ? growth.reported() : growth.rise(), heap, pools);
    // Beside other tests, only a sample shows that the growth is this test's.
    boolean isUnproven =
        seen.makers() == Evidence.Makers.UNKNOWN
            && seen.taken() == null
            && (options.strict() || (survey.scope != null && !survey.scope.isAlone()));
    return new Evidence(
        new Evidence.Holder(
            seen.claim(),
            pile,
            demand.amount(),
            anchorage(pile.place().localOf(), exitingThread),
            isUnproven ? Evidence.Makers.OTHERS : seen.makers(),
            shared.useWatch().usage(pile.key()).kind()),
        growth,
        demand.pool(),
        circumstances);
  }

  private static Evidence.Anchorage anchorage(@Nullable String thread, String exitingThread) {
    if (thread == null) {
      return Evidence.Anchorage.LASTING;
    }
    return thread.equals("main") || thread.equals(exitingThread)
        ? Evidence.Anchorage.MAIN_METHOD
        : Evidence.Anchorage.METHOD;
  }
}
