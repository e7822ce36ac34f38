package io.leakchaser.tracker.check;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.confirm.ExactLooks;
import io.leakchaser.tracker.explain.Samples;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.regions.Owner;
import io.leakchaser.tracker.regions.TransactionType;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.track.TestScope;
import io.leakchaser.tracker.track.Tracked;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.watch.Watch;
import io.leakchaser.tracker.watch.Watches;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of the heap: the history of each row, the latest description of those that
 * matter, and the violations of the last snapshot. The whole program has one survey for the run,
 * and each leak test one of its own.
 */
final class Survey {
  private static final int GAINERS = 16;
  private static final int LARGEST = 8;

  final Watches watches;
  final @Nullable TestScope scope;
  private final Tracker tracker;
  private final boolean strict;
  private Map<String, Sighting> sightings = Map.of();
  private List<Sighting> violations = List.of();
  private List<Warning> gapsOfCensus = List.of();
  private List<Warning> gapsOfSnapshot = List.of();
  private final Set<TransactionType> immortal = new LinkedHashSet<>();

  Survey(Tracker tracker, CheckOptions options, @Nullable TestScope scope) {
    this.tracker = tracker;
    this.scope = scope;
    strict = options.strict();
    watches = new Watches(options.memory() / 4);
  }

  /**
   * The rows to describe: those that grow and, for a reader, those that have grown or are large.
   */
  Piles.Wanted wanted() {
    return new Piles.Wanted(
        watches.growing(), watches.gainers(GAINERS), scope == null ? LARGEST : 0, strict);
  }

  /** The records are those that the piles have marked. */
  List<Sighting> explain(List<Pile> piles, List<Tracked> records) {
    Samples samples = new Samples(records, judged());
    return piles.stream()
        .map(pile -> samples.explain(Evidence.Claim.GROWTH, pile).after(sightings.get(pile.key())))
        .toList();
  }

  void saw(List<Sighting> all) {
    Map<String, Sighting> seen = new LinkedHashMap<>();
    for (Sighting one : all) {
      Pile pile = one.pile();
      Sighting earlier = sightings.get(pile.key());
      // The shortest path may change, and a finding must keep its id.
      seen.put(
          pile.key(),
          earlier != null
                  && isReported(pile.key())
                  && !Objects.equals(pile.place().holder(), earlier.pile().place().holder())
              ? one.with(pile.at(earlier.pile().place()))
              : one);
    }
    // A finding ends only when it is measured to have stopped, and not when one walk has missed it.
    sightings.forEach(
        (key, earlier) -> {
          if (isReported(key)) {
            seen.putIfAbsent(key, earlier);
          }
        });
    sightings = seen;
  }

  private boolean isReported(String key) {
    Watch watch = watches.get(key);
    return watch != null && watch.reported() != null;
  }

  /** Whether a record is of the work that this survey is about. */
  private Predicate<Tracked> judged() {
    List<TransactionType> types = tracker.regions().types();
    boolean inferring = types.isEmpty() || types.stream().anyMatch(type -> !type.isCheck());
    return record -> {
      Owner owner = record.owner();
      if (record.isShared() || (scope != null && !scope.includes(record))) {
        return false;
      }
      // Staleness alone would condemn what the start-up made, or what is not yet due.
      return strict
          ? owner == null ? types.isEmpty() : owner.hasEnded()
          : owner != null || inferring;
    };
  }

  void sawViolations(ExactLooks.Look look, List<Tracked> records) {
    Samples samples = new Samples(records, record -> true);
    violations =
        look.answer().violations().stream()
            .map(
                one ->
                    samples.explain(
                        one.wasAsserted() ? Evidence.Claim.ASSERTION : Evidence.Claim.ESCAPE,
                        one.pile()))
            // The snapshot may catch blocks between their owner's letting go and the free.
            .filter(seen -> seen.pile().nature() != Pile.Nature.UNFREED || seen.blocks().areAny())
            .toList();
    gapsOfSnapshot = look.gaps();
    immortal.addAll(look.immortalIdentifiers());
  }

  void sawNoSuspects() {
    violations = List.of();
    gapsOfSnapshot = List.of();
  }

  void setGapsOfSnapshot(List<Warning> gaps) {
    gapsOfSnapshot = gaps;
  }

  void setGapsOfCensus(List<Warning> gaps) {
    gapsOfCensus = gaps;
  }

  void sawAlive(TransactionType identifiers) {
    immortal.add(identifiers);
  }

  Collection<Sighting> piles() {
    return sightings.values();
  }

  /** An automatic report leaves out a violation whose objects have died since its snapshot. */
  List<Sighting> violations(boolean snapshotIsFresh) {
    return violations.stream()
        .filter(
            seen ->
                snapshotIsFresh
                    || seen.members().isEmpty()
                    || !seen.members().stream().allMatch(member -> member.refersTo(null)))
        .toList();
  }

  List<Warning> gaps() {
    return Stream.concat(gapsOfCensus.stream(), gapsOfSnapshot.stream()).distinct().toList();
  }

  List<Warning> identifierWarnings() {
    return immortal.stream()
        .map(
            type ->
                new Warning(
                    "identifier-alive",
                    "The identifiers of "
                        + type.name()
                        + " stay alive, so its deadlines never pass and its objects are judged only by growth."
                        + " Give it an identifier that dies with the work, or none."))
        .toList();
  }
}
