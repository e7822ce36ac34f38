package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.report.Warning;
import io.leakchaser.tracker.watch.Sighting;
import java.util.ArrayList;
import java.util.List;

/** Settles what is alive by a whole-heap collection and a snapshot. Both stop the application. */
final class ExactLooks {
  static final Warning NO_COLLECTION =
      new Warning(
          "no-collection", "The JVM refused a whole-heap collection, so nothing could be checked.");

  private final Tracker tracker;
  private final Heap heap;

  ExactLooks(Tracker tracker, Heap heap) {
    this.tracker = tracker;
    this.heap = heap;
  }

  /** Drops the suspects that a collection shows to be dead, and returns whether there was one. */
  boolean collect(Suspects suspects) {
    boolean collected = heap.collect();
    tracker.ledger().sweepAll();
    suspects.dropCleared();
    return collected;
  }

  Look snapshot(Suspects suspects, boolean collected, Question question) {
    List<Group> groups = List.of();
    List<Warning> gaps = new ArrayList<>();
    try {
      if (!suspects.records().isEmpty()) {
        groups = heap.analyse(question, suspects.described(), suspects.marker());
      }
    } catch (Heap.NoSnapshot e) {
      gaps.add(e.asWarning());
      // What a cleaner's action holds goes only in a second collection.
      collected = collected && collect(suspects);
      if (collected) {
        groups = SiteGroups.of(suspects, heap);
      } else {
        gaps.add(NO_COLLECTION);
      }
    }
    List<Sighting> sightings =
        groups.stream()
            .map(group -> Sightings.of(group, suspects, null))
            // The snapshot may catch blocks between their owner's letting go and the free.
            .filter(
                seen ->
                    seen.group().nature() != Group.Nature.UNFREED
                        || !seen.members().stream().allMatch(Tracked::isCleared))
            .toList();
    List<TransactionType> immortal =
        !collected
            ? List.of()
            : suspects.types().stream()
                .filter(type -> type.identifiersStayAlive(witness -> !witness.refersTo(null)))
                .toList();
    return new Look(sightings, gaps.isEmpty(), 0, immortal, gaps);
  }
}
