package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.Measurement;
import io.leakchaser.tracker.watch.Rise;
import io.leakchaser.tracker.watch.Watch;
import io.leakchaser.tracker.watch.Watches;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a verdict on one holder may depend on. */
public record Evidence(Holder holder, Growth growth, Level pool, Circumstances circumstances) {

  /**
   * What is kept, and how.
   *
   * @param amount how much of the pool it has
   */
  public record Holder(
      Claim claim, Pile pile, long amount, Anchorage anchorage, Makers makers, Usage usage) {}

  /** Why the objects might be a finding. */
  public enum Claim {
    GROWTH,
    /** One dump shows only that they are many. */
    SIZE,
    ESCAPE,
    ASSERTION
  }

  /** What keeps the holder itself alive. */
  public enum Anchorage {
    LASTING,
    /** Only local variables. */
    METHOD,
    /** Only local variables of the main thread, or of the thread that is ending the JVM. */
    MAIN_METHOD
  }

  /** Who the samples say has made the members. */
  public enum Makers {
    /** None of them was sampled. */
    UNKNOWN,
    /** Code that the check is about. */
    JUDGED,
    SHARE,
    /**
     * Another test, a timer, or code outside the CHECK transactions of a program that has no other.
     */
    OTHERS
  }

  /** Whether the members are still used. */
  public enum Usage {
    UNKNOWN,
    IN_USE,
    STALE
  }

  /**
   * How the holder has changed.
   *
   * @param history oldest first; the last is the present
   * @param reported if it is a finding already, the rise that made it one
   */
  public record Growth(List<Measurement> history, @Nullable Rise rise, @Nullable Rise reported) {
    public static final Growth NONE = new Growth(List.of(), null, null);

    public Reading latest() {
      return history.isEmpty() ? Reading.NOTHING : history.get(history.size() - 1).reading();
    }

    public static Growth of(Watches watches, String key) {
      Watch watch = watches.get(key);
      return watch == null
          ? NONE
          : new Growth(List.copyOf(watch.history()), watches.riseOf(watch), watch.reported());
    }
  }

  /** Why the verdict is wanted. */
  public enum Occasion {
    UNASKED,
    ASKED,
    /** An ordinary exit, which counts as asking. */
    EXIT,
    LEAK_TEST,
    DUMPS
  }

  /**
   * The check.
   *
   * @param patience the seconds of growth after which the agent speaks unasked
   */
  public record Circumstances(Occasion occasion, Moment now, double patience, boolean strict) {}
}
