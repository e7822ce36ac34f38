package io.leakchaser.instrumentation.causes.counters;

import io.leakchaser.instrumentation.causes.reading.Countable;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import io.leakchaser.instrumentation.causes.reading.Meeting.Stack;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the counters have seen since they went in.
 *
 * @param growth by how many entries the container has grown meanwhile
 * @param blur how many adds and removals may be on the wrong side of a count of its entries
 * @param unplaced the counters that could not be put in
 * @param followed how many adds were followed along a way to their removal
 * @param arrived how many of those got there
 */
public record Observation(
    Map<Countable, Count> counts,
    long growth,
    long blur,
    Set<Countable> unplaced,
    List<Exit> exits,
    long followed,
    long arrived,
    long addedAfterMiss,
    long addedAgain,
    boolean hasWeakKeys) {
  /**
   * What one instruction did to the container in question.
   *
   * @param entries how many it added, removed or found
   * @param isGuess whether some of those may have changed nothing, or more than one entry
   */
  public record Count(
      long runs,
      long entries,
      boolean isGuess,
      long misses,
      Mismatch mismatch,
      List<Stack> stacks) {
    static final Count NONE = new Count(0, 0, false, 0, Mismatch.OTHER_KEY, List.of());
  }

  /** How a key that missed differs from those that were added. */
  public enum Mismatch {
    OTHER_KEY,
    OTHER_CLASS,
    NEW_LAMBDA,
    /** It is the very object that was added. */
    CHANGED_KEY
  }

  /** So many entries were left behind by threads that were last seen here. */
  public record Exit(Waypoint waypoint, long entries, @Nullable String exception) {}

  public Count of(Countable counter) {
    return counts.getOrDefault(counter, Count.NONE);
  }
}
