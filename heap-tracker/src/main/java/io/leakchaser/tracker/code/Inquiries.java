package io.leakchaser.tracker.code;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.run.Rewrites;
import io.leakchaser.tracker.walk.LiveGraph;
import io.leakchaser.tracker.walk.LiveHeap;
import io.leakchaser.tracker.watch.Rise;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks the code of the holders that grow for their bounds and their causes. One thread at a time.
 */
public final class Inquiries {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MOST_COUNTED_AT_ONCE = 3;

  /**
   * An expiry is no bound if the holder has grown for this many of its ages, and a sweep's period.
   */
  private static final int AGES_TO_LEVEL_OFF = 3;

  private static final double SECONDS_BETWEEN_SWEEPS = 600;

  private static final class Asked {
    final Inquiry inquiry;
    final boolean hadABound;
    boolean isOpen = true;

    Asked(Inquiry inquiry) {
      this.inquiry = inquiry;
      hadABound = inquiry.diagnosis().bound() != null;
    }
  }

  private final Supplier<CauseFinder> finder;
  private final Rewrites rewrites;
  private final Map<String, Asked> asked = new LinkedHashMap<>();
  private Map<String, LivePath> routes = Map.of();

  public Inquiries(Supplier<CauseFinder> finder, Rewrites rewrites) {
    this.finder = finder;
    this.rewrites = rewrites;
  }

  /** Notes the way to each pile that grows and has no known bound, while the graph is at hand. */
  public void see(
      List<Pile> piles, Set<String> growing, SearchedHeap heap, LiveGraph graph, LiveHeap live) {
    routes = new HashMap<>();
    for (Pile pile : piles) {
      Bound bound = pile.bound();
      if (growing.contains(pile.key())
          && (bound == null || bound.className() != null || bound.isExceededBy(pile.count()))
          && !asked.containsKey(pile.key())
          && Route.leadsTo(heap, pile)) {
        routes.put(pile.key(), new LiveRoute(heap, pile, graph, live));
      }
    }
  }

  /** Reads a holder's code, and returns false if that has been done or cannot be. */
  public boolean read(String key) {
    LivePath route = routes.isEmpty() ? null : routes.remove(key);
    if (route != null) {
      asked.put(key, new Asked(finder.get().open(route, PATIENCE)));
    }
    return route != null;
  }

  /**
   * Puts counters in, reads them and takes them out, as the pauses allow unless somebody has asked.
   * Returns whether an inquiry has ended.
   */
  public boolean count(boolean isAskedFor) {
    boolean ended = false;
    int counted = 0;
    for (Asked one : asked.values()) {
      if (one.isOpen && counted++ < MOST_COUNTED_AT_ONCE) {
        boolean hasTold = one.inquiry.poll();
        int classes = hasTold ? one.inquiry.classesToRestore() : one.inquiry.classesToProbe();
        if (classes > 0 && (isAskedFor || rewrites.mayChange())) {
          rewrites.change(hasTold ? one.inquiry::close : one.inquiry::probe);
          classes = 0;
        }

        one.isOpen = !hasTold || classes > 0;
        ended |= !one.isOpen;
      }
    }
    return ended;
  }

  /** Takes all counters out. What was learnt is forgotten, as it was of other work. */
  public void forget() {
    asked.values().forEach(one -> one.inquiry.close());
    asked.clear();
  }

  public @Nullable Cause causeOf(String key) {
    Asked one = asked.get(key);
    return one == null ? null : one.inquiry.diagnosis().cause();
  }

  /** Unless the verdict is wanted at once, it waits for counters that may yet see a bound run. */
  public @Nullable Bound boundOf(String key, long owners, @Nullable Rise rise, boolean mayWait) {
    Asked one = asked.get(key);
    CodeBound bound = one == null ? null : one.inquiry.diagnosis().bound();
    if (bound == null) {
      return one != null && one.hadABound && one.isOpen && mayWait ? Bound.UNREAD : null;
    }
    boolean isOutlived =
        bound.kind() == CodeBound.Kind.AGE
            && bound.limit() != CodeBound.UNREAD
            && rise != null
            && rise.seconds() > AGES_TO_LEVEL_OFF * bound.limit() / 1000.0 + SECONDS_BETWEEN_SWEEPS;
    return isOutlived ? null : bound.asBound(owners);
  }
}
