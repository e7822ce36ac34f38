package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.walk.Gauge;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one look at the heap showed of one holder, with what only this JVM knows about it.
 *
 * @param stack where one of the objects was made
 * @param message what the programmer gave an assertion
 * @param members the records of the oldest tracked objects
 * @param gauge counts the objects again, if the look was a walk and found a way to
 */
public record Sighting(
    Group group,
    Moment at,
    String id,
    List<String> stack,
    @Nullable TransactionType transaction,
    @Nullable String message,
    @Nullable String explanation,
    List<Tracked> members,
    @Nullable Gauge gauge) {

  public Sighting withGauge(@Nullable Gauge other) {
    return new Sighting(group, at, id, stack, transaction, message, explanation, members, other);
  }

  /** Whether this is the earlier sighting's bug under another holder's name. */
  boolean absorbs(Sighting earlier) {
    return group.place().otherHolders().contains(earlier.group.place().holder())
        || !Collections.disjoint(members, earlier.members);
  }
}
