package io.leakchaser.instrumentation.causes;

import io.leakchaser.instrumentation.causes.counters.Observation;
import io.leakchaser.instrumentation.causes.counters.Observation.Count;
import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.reading.ContainerCode;
import io.leakchaser.instrumentation.causes.reading.Countable.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What went into a container and what came out. Counters that saw everything add up to its growth.
 * If they do not, some code ran unseen, and no cause may be drawn from them.
 */
record Balance(long added, long removed) {
  /** Null if the counters do not account for the growth. */
  static @Nullable Balance of(ContainerCode reading, Observation seen) {
    List<Operation> removals =
        reading.removals().stream().map(ContainerCode.Removal::operation).toList();
    long added = entries(reading.adds(), seen);
    long removed = entries(removals, seen);
    long surplus = added - removed - seen.growth();
    if (Math.abs(surplus) <= 2 + seen.blur() + seen.growth() / 10) {
      return new Balance(added, removed);
    }
    // With every use in view, only a guess can be wrong, and the growth corrects it.
    boolean isAllInView =
        reading.doubts().isEmpty()
            && reading.adds().stream().allMatch(add -> isInView(add, seen))
            && removals.stream()
                .allMatch(removal -> isInView(removal, seen) || removal.role().empties());
    if (isAllInView
        && removed > 0
        && isGuess(removals, seen)
        && !isGuess(reading.adds(), seen)
        && added > seen.growth()) {
      return new Balance(added, added - seen.growth());
    } else if (isAllInView && isGuess(reading.adds(), seen) && (surplus > 0 || removed > 0)) {
      return new Balance(removed + seen.growth(), removed);
    }
    return null;
  }

  static long entries(List<Operation> operations, Observation seen) {
    return operations.stream().distinct().map(seen::of).mapToLong(Count::entries).sum();
  }

  private static boolean isGuess(List<Operation> operations, Observation seen) {
    return operations.stream().map(seen::of).anyMatch(Count::isGuess);
  }

  private static boolean isInView(Operation operation, Observation seen) {
    return operation.outcome() != Outcome.UNSEEN
        && !operation.point().mayBeRunning()
        && !seen.unplaced().contains(operation);
  }

  long stayed() {
    return added - removed;
  }

  double removedShare() {
    return (double) removed / added;
  }
}
