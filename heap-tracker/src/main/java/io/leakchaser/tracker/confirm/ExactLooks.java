package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.regions.TransactionType;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.suspect.Suspects;
import io.leakchaser.tracker.track.Tracker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Settles what is alive by a whole-heap collection and a snapshot. Both stop the application. */
public final class ExactLooks {
  public static final Warning NO_COLLECTION =
      new Warning(
          "no-collection", "The JVM refused a whole-heap collection, so nothing could be checked.");

  /**
   * What one look showed.
   *
   * @param immortalIdentifiers the transactions whose identifiers stay alive
   * @param gaps the warnings for what it could not see, each of which makes a report partial
   */
  public record Look(
      Snapshot.Answer answer, List<TransactionType> immortalIdentifiers, List<Warning> gaps) {}

  private final Tracker tracker;
  private final StoppedHeap heap;

  public ExactLooks(Tracker tracker, StoppedHeap heap) {
    this.tracker = tracker;
    this.heap = heap;
  }

  /** Drops the suspects that a collection shows to be dead, and returns whether there was one. */
  public boolean collect(Suspects suspects) {
    boolean collected = heap.collect();
    tracker.ledger().sweepAll();
    suspects.dropCleared();
    return collected;
  }

  /** The rows that are wanted are null unless the heap is to be counted too. */
  public Look snapshot(Suspects suspects, boolean collected, Piles.@Nullable Wanted census) {
    Snapshot.Answer answer = ofViolations(List.of());
    List<Warning> gaps = new ArrayList<>();
    try {
      if (suspects.callForALook()) {
        answer = heap.read(census, suspects.described(), suspects.marker());
      }
    } catch (StoppedHeap.NoSnapshot e) {
      // Whoever cut the check short, such as a signal, cannot wait for another collection.
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
      gaps.add(e.asWarning());
      // What a cleaner's action holds goes only in a second collection.
      collected = collected && collect(suspects);
      if (collected) {
        answer = ofViolations(SiteGroups.of(suspects, heap::shallowSize));
      } else {
        gaps.add(NO_COLLECTION);
      }
    }
    List<TransactionType> immortal =
        !collected
            ? List.of()
            : tracker.regions().types().stream()
                .filter(type -> type.identifiersStayAlive(witness -> !witness.refersTo(null)))
                .toList();
    return new Look(answer, immortal, gaps);
  }

  private static Snapshot.Answer ofViolations(List<Violation> violations) {
    return new Snapshot.Answer(violations, Map.of(), List.of(), 0);
  }
}
