package io.leakchaser.tracker.watch;

import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A few members of a row from earlier counts, kept weakly. A leak keeps what it had. A queue does
 * not, nor does a table that is loaded again and again, and counts of those often rise by chance.
 */
public final class Witnesses {
  private static final int MOST = 4;

  /** So many counts do not rise steadily by chance. */
  private static final int FEWEST_COUNTS_OF_TURNOVER = 7;

  /**
   * What one census has met of the row.
   *
   * @param container the identity hash of its container; zero if it has several
   * @param members some of those that it has now
   */
  public record Call(double seconds, int container, List<Reference<?>> members, Copied copied) {}

  /** Tells whether that census has met an object. */
  public interface Copied {
    boolean includes(Reference<?> member);
  }

  private record Witness(Reference<?> member, double since) {}

  /** Oldest first. */
  private final List<Witness> living = new ArrayList<>(MOST);

  /** When another container was found in the field, with none of the witnesses. Latest first. */
  private final Deque<Double> reloads = new ArrayDeque<>(1);

  private int container;

  /** Drops those that are gone, and takes new ones in their place. */
  void call(Call call) {
    boolean isFirst = living.isEmpty();
    boolean isReplaced = container != 0 && call.container() != 0 && container != call.container();
    container = call.container();
    for (int i = living.size() - 1; i >= 0; i--) {
      Reference<?> member = living.get(i).member();
      // What was dropped with its container may be collected only much later.
      if (member.refersTo(null) || (isReplaced && !call.copied().includes(member))) {
        living.remove(i);
      }
    }
    if (isReplaced && living.isEmpty()) {
      reloads.addFirst(call.seconds());
      if (reloads.size() >= FEWEST_COUNTS_OF_TURNOVER) {
        reloads.removeLast();
      }
    }
    for (Reference<?> member : call.members()) {
      if (living.size() < MOST) {
        living.add(new Witness(member, isFirst ? 0 : call.seconds()));
      }
    }
  }

  boolean sawTurnover() {
    return !living.isEmpty() && living.get(0).since() > 0;
  }

  /** Returns the history's rise, or null if turnover could have made it by chance. */
  @Nullable Rise confirm(@Nullable Rise rise, List<Measurement> history) {
    if (rise == null || !sawTurnover()) {
      return rise;
    }
    int tables = 1;
    for (double reload : reloads) {
      tables += reload > rise.from().until().seconds() ? 1 : 0;
    }
    // All counts of one table as it is loaded show no more than one of them does.
    if ((tables > 1 ? tables : rise.measurements()) >= FEWEST_COUNTS_OF_TURNOVER) {
      return rise;
    }
    int kept = 0;
    while (kept < history.size() && history.get(kept).at().seconds() < living.get(0).since()) {
      kept++;
    }
    return Trend.rise(history.subList(kept, history.size())) == null ? null : rise;
  }
}
