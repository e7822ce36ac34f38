package io.leakchaser.instrumentation.causes.reading;

import io.leakchaser.instrumentation.causes.flow.Symbol.Stored;
import io.leakchaser.instrumentation.causes.reading.Countable.Point;
import io.leakchaser.tracker.code.CodeBound;
import io.leakchaser.tracker.code.CodeBound.Kind;
import io.leakchaser.tracker.code.CodeBound.Proof;
import io.leakchaser.tracker.code.HolderPath;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A comparison that is a bound if it runs, and if its limit is a real one.
 *
 * @param decision where its result is acted on, which may be in a caller of the comparison
 * @param sweeps whether one run can make up for many adds
 */
public record Limit(
    Kind kind,
    Formula formula,
    Point comparison,
    Point decision,
    boolean sweeps,
    boolean isOnEveryAdd) {
  /** Some caches evict in batches, and so overshoot for a while. */
  private static final double OVERSHOOT = 1.25;

  /** The largest int of seconds is 68 years, and of milliseconds 24.8 days. */
  private static final long NEVER = TimeUnit.DAYS.toMillis(10 * 365);

  /** Null if the limit says "none", or the container has passed it. */
  public @Nullable CodeBound boundAt(HolderPath path, Proof proof) {
    double limit = kind == Kind.AGE && formula.isBare() ? Double.NaN : formula.limit(path);
    long entries = path.entries();
    if (isNone(limit) || (kind == Kind.ENTRIES && entries > limit * OVERSHOOT + 1)) {
      return null;
    }
    if (formula.measure() instanceof Stored counter) {
      // One that has not kept up with the container counts something else, such as open calls.
      double count = Formula.read(counter, path);
      if (!(count >= entries / 2.0) || (kind == Kind.WEIGHT && count > limit * OVERSHOOT)) {
        return null;
      }
    }
    long stated = Double.isNaN(limit) ? CodeBound.UNREAD : Math.round(limit);
    return new CodeBound(kind, stated, comparison.spot().frame(), proof);
  }

  /** Code says "no limit" with 0, -1 or the largest number. A limit of 1 tests for emptiness. */
  private boolean isNone(double limit) {
    return switch (kind) {
      case ENTRIES -> limit <= 1 || limit >= Integer.MAX_VALUE / 2.0;
      case WEIGHT -> limit <= 1 || Math.abs(limit - Integer.MAX_VALUE) <= 1 || limit >= 0x1p50;
      case AGE -> limit <= 0 || Math.abs(limit - Integer.MAX_VALUE) <= 1 || limit >= NEVER;
    };
  }
}
