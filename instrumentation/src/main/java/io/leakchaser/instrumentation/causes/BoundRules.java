package io.leakchaser.instrumentation.causes;

import static java.util.Comparator.comparing;

import io.leakchaser.instrumentation.causes.counters.Observation;
import io.leakchaser.instrumentation.causes.reading.ContainerCode;
import io.leakchaser.instrumentation.causes.reading.Countable.Point;
import io.leakchaser.instrumentation.causes.reading.Limit;
import io.leakchaser.tracker.code.CodeBound;
import io.leakchaser.tracker.code.CodeBound.Proof;
import io.leakchaser.tracker.code.HolderPath;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which of a container's limits is a bound, by whether its comparison runs. */
final class BoundRules {
  private BoundRules() {}

  /** The best proven, and of those one with a number. */
  static @Nullable CodeBound best(
      ContainerCode reading, HolderPath path, @Nullable Observation seen) {
    return reading.limits().stream()
        .flatMap(
            limit ->
                Stream.ofNullable(proofOf(limit, reading, seen))
                    .flatMap(proof -> Stream.ofNullable(limit.boundAt(path, proof))))
        .max(comparing(CodeBound::proof).thenComparing(bound -> bound.limit() != CodeBound.UNREAD))
        .orElse(null);
  }

  /** Null if the container grew and the comparison was seen not to run as it must. */
  private static @Nullable Proof proofOf(
      Limit limit, ContainerCode reading, @Nullable Observation seen) {
    Proof ofCode = limit.isOnEveryAdd() ? Proof.ON_EVERY_ADD : Proof.NONE;
    if (seen == null) {
      return ofCode;
    }
    long added = Math.max(seen.growth(), Balance.entries(reading.adds(), seen));
    boolean isHidden = isHidden(limit.decision(), seen);
    long runs =
        Math.min(
            seen.of(limit.comparison()).runs(),
            isHidden ? Long.MAX_VALUE : seen.of(limit.decision()).runs());
    // Some adds were under way when the counters were read.
    if (limit.sweeps() ? runs > 0 : runs > 0 && runs >= added - 2 - seen.blur() - added / 100) {
      return Proof.SEEN;
    }
    return added < CauseRules.FEWEST_ENTRIES || isHidden(limit.comparison(), seen) ? ofCode : null;
  }

  private static boolean isHidden(Point point, Observation seen) {
    return point.mayBeRunning() || seen.unplaced().contains(point);
  }
}
