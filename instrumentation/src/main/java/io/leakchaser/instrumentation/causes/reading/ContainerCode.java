package io.leakchaser.instrumentation.causes.reading;

import io.leakchaser.instrumentation.causes.flow.Trace.Doubt;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.Countable.Operation;
import io.leakchaser.instrumentation.causes.reading.Countable.Point;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the code says of a container. It is small, and refers to no parsed code.
 *
 * @param ways from adds to removals in the same method
 * @param firstOwnLink from here on, the objects on the path are this container's alone
 * @param storeLink the link to the collection that has the entries, or -1 if that keeps changing
 */
public record ContainerCode(
    List<Operation> adds,
    List<Removal> removals,
    List<Limit> limits,
    List<Waypoint> ways,
    Set<Doubt> doubts,
    int firstOwnLink,
    int storeLink) {
  public static final ContainerCode NOTHING =
      new ContainerCode(List.of(), List.of(), List.of(), List.of(), Set.of(Doubt.ESCAPES), 0, -1);

  /** All that is worth counting, with one way. A way's start comes before the add that it is at. */
  public List<Countable> counters(List<Waypoint> way) {
    Set<Countable> counters = new LinkedHashSet<>(way);
    limits.forEach(limit -> counters.addAll(List.of(limit.comparison(), limit.decision())));
    // Callers only help to choose among removals.
    removals.forEach(
        removal ->
            removal.approaches.stream()
                .limit(removals.size() > 1 ? Long.MAX_VALUE : 1)
                .forEach(counters::add));
    counters.addAll(adds);
    removalsAndLookUps().forEach(counters::add);
    return List.copyOf(counters);
  }

  public Stream<Operation> removalsAndLookUps() {
    return removals.stream()
        .flatMap(removal -> Stream.concat(Stream.of(removal.operation), removal.lookUps.stream()));
  }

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
