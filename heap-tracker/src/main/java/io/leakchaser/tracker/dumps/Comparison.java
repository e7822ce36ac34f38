package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.dominators.Edges;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.report.Finding;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The verdict on two dumps of one program: which holders grew. */
final class Comparison {
  private static final int GROWING_NOTES = 5;
  private static final int LARGE_NOTES = 5;

  /** Beside the leak that grew most, one with less than this share of its growth is a note. */
  private static final double DWARFED = 0.02;

  private final SearchedDump earlier;
  private final SearchedDump later;
  private final Map<HolderPile, PileChange> changes = new LinkedHashMap<>();

  private Comparison(SearchedDump earlier, SearchedDump later) {
    this.earlier = earlier;
    this.later = later;
  }

  /** The findings by growth, and then the notes. */
  static List<Finding> of(SearchedDump earlier, SearchedDump later, Consumer<String> progress)
      throws IOException {
    return new Comparison(earlier, later).compare(progress);
  }

  private List<Finding> compare(Consumer<String> progress) throws IOException {
    progress.accept("finding holders");
    Background<Edges> crossReferences = new Background<>(() -> CrossReferences.of(later));
    PileOwnership ownership = measure();
    Edges edges = crossReferences.join();
    progress.accept("computing retained sizes");
    PileMerger.merge(later, ownership, edges);
    mergeLeaks();
    return describe(new RetainedSizes(later, ownership, edges));
  }

  /** Both dumps are divided among the same holders, which are the later one's largest. */
  private PileOwnership measure() throws IOException {
    Crowds crowds = new Crowds(later);
    Crowds earlierCrowds = new Crowds(earlier);
    Set<String> kinds = crowds.moreThan(earlierCrowds);
    List<HolderPile> piles = new Nominees(later, crowds.piles(kinds)).largest();
    Set<String> keys = piles.stream().map(pile -> pile.key).collect(Collectors.toSet());
    Counterparts counterparts = new Counterparts(earlier, later, piles);
    Background<PileOwnership> counted =
        new Background<>(
            () ->
                new PileOwnership(
                    earlier,
                    counterparts.complete(
                        new Nominees(earlier, earlierCrowds.piles(kinds)).piles(keys::contains))));
    PileOwnership ownership = new PileOwnership(later, piles);
    Map<String, HolderPile> before = new HashMap<>();
    counted.join().piles().forEach(pile -> before.put(pile.key, pile));
    for (HolderPile pile : piles) {
      if (pile.bytes > 0) {
        HolderPile match = before.getOrDefault(pile.key, new HolderPile(pile.key));
        changes.put(pile, PileChange.of(later, pile, earlier, match));
      }
    }
    return ownership;
  }

  /** Holders that grow in one object are one bug, as are a leak and its weak side tables. */
  private void mergeLeaks() {
    Map<Integer, HolderPile> byOwner = new HashMap<>();
    for (HolderPile pile : changes.keySet()) {
      if (isLeak(pile)) {
        if (pile.holding().owner() != HeapGraph.NONE) {
          byOwner.computeIfAbsent(pile.holding().owner(), k -> pile).merge(pile);
        }
        if (pile.dependsOn != null && isLeak(pile.dependsOn)) {
          pile.merge(pile.dependsOn);
        }
      }
    }
  }

  private boolean isLeak(HolderPile pile) {
    PileChange growth = changes.get(pile);
    return growth != null && growth.excuse() == null;
  }

  private long gained(HolderPile pile) {
    PileChange growth = changes.get(pile);
    return growth == null ? Long.MIN_VALUE : growth.bytes();
  }

  private long gainedInAll(HolderPile head) {
    return head.merged.stream()
        .filter(part -> part.equals(head) || isLeak(part))
        .mapToLong(this::gained)
        .sum();
  }

  private List<Finding> describe(RetainedSizes retained) {
    Comparator<HolderPile> fitness =
        Comparator.comparing(this::isLeak).thenComparing(HolderPile.fitness(this::gained));
    List<HolderPile> heads =
        changes.keySet().stream()
            .filter(pile -> pile.equals(Collections.max(pile.merged, fitness)))
            .sorted(Comparator.comparingLong(this::gainedInAll).reversed())
            .toList();
    Set<HolderPile> shown = new LinkedHashSet<>(heads.stream().filter(this::isLeak).toList());
    long most = shown.stream().mapToLong(this::gainedInAll).max().orElse(0);
    heads.stream()
        .filter(head -> !isLeak(head) && gained(head) > 0)
        .limit(GROWING_NOTES)
        .forEachOrdered(shown::add);
    heads.stream()
        .sorted(Comparator.comparingLong(retained::of).reversed())
        .limit(LARGE_NOTES)
        .forEachOrdered(shown::add);
    FindingComposer composer = new FindingComposer(later, retained);
    List<Finding> all = new ArrayList<>();
    for (HolderPile head : shown) {
      PileChange growth = Objects.requireNonNull(changes.get(head));
      all.add(composer.describe(head, head.merged, growth.members(), verdict(growth, most)));
    }
    return all;
  }

  private FindingComposer.Verdict verdict(PileChange growth, long mostGained) {
    PiledClass members = growth.members();
    long gained = gainedInAll(growth.pile());
    String reason = growth.excuse();
    if (reason == null && !growth.pile().isCrowd() && gained < DWARFED * mostGained) {
      reason =
          "it grew, but by only "
              + FindingComposer.percent(gained, mostGained)
              + " of what the first finding did";
    }
    long millis = Duration.between(earlier.dump.time(), later.dump.time()).toMillis();
    double hours = millis / 3_600_000.0;
    long more = members.arrays() ? 0 : members.now() - members.before();
    return new FindingComposer.Verdict(
        Finding.LEAK,
        String.format(
            Locale.ROOT,
            "Between the dumps it went from %,d to %,d %s.",
            members.before(),
            members.now(),
            members.arrays() ? "elements in use" : "objects"),
        reason,
        reason == null && millis > 0
            ? new Finding.Rate(null, null, more / hours, gained / hours)
            : null,
        List.of(new Finding.Point(0, members.before()), new Finding.Point(millis, members.now())));
  }
}
