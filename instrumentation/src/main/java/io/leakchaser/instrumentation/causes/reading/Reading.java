package io.leakchaser.instrumentation.causes.reading;

import io.leakchaser.instrumentation.causes.flow.Trace.Doubt;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.Countable.Operation;
import io.leakchaser.instrumentation.causes.reading.Countable.Point;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the code says of a container. It is small, and refers to no parsed code.
 *
 * @param ways from adds to removals in the same method
 * @param firstOwnLink from here on, the objects on the path are this container's alone
 * @param storeLink the link to the collection that has the entries, or -1 if that keeps changing
 */
public record Reading(
    List<Operation> adds,
    List<Removal> removals,
    List<Limit> limits,
    List<Waypoint> ways,
    Set<Doubt> doubts,
    int firstOwnLink,
    int storeLink) {
  public static final Reading NOTHING =
      new Reading(List.of(), List.of(), List.of(), List.of(), Set.of(Doubt.ESCAPES), 0, -1);

  /**
   * An instruction that takes entries out, and how code gets to it.
   *
   * @param lookUps those that must find the entry first
   * @param approaches the start of its method, then of that method's callers
   * @param origin where it is, or where the helper that has it is given the container
   * @param entrance a public method that leads to it
   */
  public record Removal(
      Operation operation,
      List<Operation> lookUps,
      List<Point> approaches,
      Spot origin,
      @Nullable String entrance,
      boolean isCalled,
      boolean isOnlyAfterException) {}
}
