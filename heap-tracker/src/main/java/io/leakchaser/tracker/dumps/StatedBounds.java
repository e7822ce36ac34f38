package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.paths.Holding;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bound, if any, that a dump shows for a holder's container. */
final class StatedBounds {
  private static final Pattern ANONYMOUS = Pattern.compile(".*\\$\\d+");

  private StatedBounds() {}

  /** Says how the pile is bounded; null if it is not, or holds more than its bound. */
  static @Nullable String describe(SearchedDump heap, HolderPile pile, PiledClass members) {
    if (pile.isCrowd() || members.arrays()) {
      return null;
    }
    Holding holding = pile.holdingOf(members.example(), heap.tree);
    Bound bound = heap.bounds.of(holding, members.example());
    return bound == null || !isCredible(bound) || bound.isExceededBy(members.count())
        ? null
        : bound.describe(members.count());
  }

  /**
   * A dump has no methods, so it can't show that a LinkedHashMap overrides removeEldestEntry. One
   * that has a limit in a field, or is an anonymous class, hardly has another purpose.
   */
  private static boolean isCredible(Bound bound) {
    return bound.kind() != Bound.Kind.EVICTS_ELDEST
        || bound.limit() != Bound.NO_LIMIT
        || ANONYMOUS.matcher(String.valueOf(bound.className())).matches();
  }
}
