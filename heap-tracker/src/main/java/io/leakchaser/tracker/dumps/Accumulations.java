package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.dominators.Edges;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.FindingIds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The verdict on one dump: where its memory is. */
final class Accumulations {
  /** A holder is a finding if the live heap is at most so many times what it retains. */
  private static final int FINDING_DIVISOR = 10;

  private static final int NOTES = 10;

  private Accumulations() {}

  /** The findings and then the notes, all by size. */
  static List<Finding> of(SearchedDump heap, Consumer<String> progress) throws IOException {
    progress.accept("finding holders");
    Background<Edges> crossReferences = new Background<>(() -> CrossReferences.of(heap));
    Crowds crowds = new Crowds(heap);
    PileOwnership ownership =
        new PileOwnership(heap, new Nominees(heap, crowds.piles(crowds.many())).largest());
    Edges edges = crossReferences.join();
    progress.accept("computing retained sizes");
    PileMerger.merge(heap, ownership, edges);
    RetainedSizes retained = new RetainedSizes(heap, ownership, edges);

    // In a dump that was cut short, most objects may have lost their paths.
    boolean cutShort = heap.dump.truncation() != null;
    long total = heap.bytes() + (cutShort ? heap.unreachedBytes() : 0);
    FindingComposer composer = new FindingComposer(heap, retained);
    List<Finding> all = new ArrayList<>(cutShort ? pathless(heap, total) : List.of());
    ownership.piles().stream()
        .filter(pile -> pile.bytes > 0)
        .filter(
            pile ->
                pile.equals(Collections.max(pile.merged, HolderPile.fitness(part -> part.bytes))))
        .sorted(Comparator.comparingLong(retained::of).reversed())
        .limit(FINDING_DIVISOR + NOTES)
        .forEachOrdered(
            head -> {
              PiledClass members = PiledClass.of(heap, head);
              FindingComposer.Verdict verdict =
                  judge(retained.of(head), total, StatedBounds.describe(heap, head, members));
              all.add(composer.describe(head, head.merged, members, verdict));
            });
    all.sort(Comparator.comparingLong(Finding::bytes).reversed());
    long findings = all.stream().filter(finding -> finding.reason() == null).count();
    return all.stream().limit(findings + NOTES).toList();
  }

  private static FindingComposer.Verdict judge(long bytes, long total, @Nullable String bound) {
    String share =
        "retains "
            + FindingComposer.percent(bytes, total)
            + " of the live heap"
            + (bound == null ? "" : ", and is bounded: " + bound);
    return FINDING_DIVISOR * bytes >= total
        ? new FindingComposer.Verdict(
            Finding.ACCUMULATION, "It " + share + ".", null, null, List.of())
        : new FindingComposer.Verdict(Finding.ACCUMULATION, null, "it " + share, null, List.of());
  }

  /** The classes with the most memory in objects that have no path. */
  private static List<Finding> pathless(SearchedDump heap, long total) {
    List<Finding> findings = new ArrayList<>();
    Pathless.byClass(heap)
        .forEach(
            (name, tally) -> {
              String share =
                  "take " + FindingComposer.percent(tally.bytes, total) + " of what could be read";
              boolean large = FINDING_DIVISOR * tally.bytes >= total;
              findings.add(
                  new Finding(
                      FindingIds.of(List.of(Finding.ACCUMULATION, name)),
                      Finding.ACCUMULATION,
                      name,
                      tally.count,
                      tally.bytes,
                      false,
                      Finding.UNKNOWN,
                      0,
                      null,
                      null,
                      List.of(),
                      List.of(),
                      List.of(),
                      null,
                      List.of(),
                      null,
                      large ? "They " + share + ", and may be alive or dead." : null,
                      large ? null : "they " + share));
            });
    return findings;
  }
}
