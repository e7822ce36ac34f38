package io.leakchaser.tracker.watch;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A few members of a row from earlier counts, kept weakly. A leak keeps what it had. A queue does
 * not, nor does a table that is loaded again and again, and counts of those often rise by chance.
 */
public final class Witnesses {
  private static final int MOST = 4;

  /** By chance, each of so many counts is larger than the one before once in 5,040 times. */
  private static final int FEWEST_COUNTS_OF_TURNOVER = 7;

  /** It takes this many for a floor that climbs under falls to be as unlikely. */
  private static final int COUNTS_OF_AN_UNEVEN_BACKLOG = 16;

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

  /** The last count of each container that was dropped with all its witnesses. Oldest first. */
  private final List<Measurement> dropped = new ArrayList<>(0);

  private int container;
  private @Nullable Measurement previous;

  /** Drops those that are gone, and takes new ones in their place. */
  void call(Call call, Measurement latest) {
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
    if (isReplaced && living.isEmpty() && previous != null) {
      dropped.add(previous);
      if (dropped.size() >= FEWEST_COUNTS_OF_TURNOVER) {
        dropped.remove(0);
      }
    }
    previous = latest;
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
    boolean wasReloaded =
        !dropped.isEmpty()
            && dropped.get(dropped.size() - 1).at().seconds() >= rise.from().at().seconds();
    List<Measurement> earlier = wasReloaded ? dropped : history.subList(0, history.size() - 1);
    if (isLargerEachTime(rise, earlier)
        || (!wasReloaded && rise.measurements() >= COUNTS_OF_AN_UNEVEN_BACKLOG)) {
      return rise;
    }
    int kept = 0;
    while (kept < history.size() && history.get(kept).at().seconds() < living.get(0).since()) {
      kept++;
    }
    return Trend.rise(history.subList(kept, history.size())) == null ? null : rise;
  }

  /** A count finds a table at any point of its loading, so a floor may climb by chance. */
  private static boolean isLargerEachTime(Rise rise, List<Measurement> earlier) {
    long later = rise.series().of(rise.to().reading());
    int counts = 1;
    for (int i = earlier.size() - 1; i >= 0 && counts < FEWEST_COUNTS_OF_TURNOVER; i--, counts++) {
      long size = rise.series().of(earlier.get(i).reading());
      if (size >= later) {
        return false;
      }
      later = size;
    }
    return counts == FEWEST_COUNTS_OF_TURNOVER;
  }
}
