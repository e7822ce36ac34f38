package io.leakchaser.tracker.check;

import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.report.Warning;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.Watches;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Warns where the live heap has grown and no holder accounts for it, so that no report is a silent
 * all-clear.
 */
final class UnexplainedGrowth {
  private static final double FIRST_MINUTE = 60;
  private static final double NOTABLE_SHARE_OF_THE_HEAP = 0.1;
  private static final long MB = 1 << 20;

  private UnexplainedGrowth() {}

  static @Nullable Warning after(
      Look walk, HeapLevel heap, Watches watches, List<Tracked> survivors) {
    long before = heap.afterFirstMinute();
    long live = walk.complete() ? walk.liveBytes() : heap.afterOldCollection();
    long risen = live - before;
    if (before < 0 || risen < NOTABLE_SHARE_OF_THE_HEAP * heap.max()) {
      return null;
    }
    double shared =
        survivors.stream()
            .filter(record -> record.isShared() && !record.isCleared())
            .mapToDouble(Tracked::bytes)
            .sum();
    long explained = Math.round(watches.heapExplainedSince(FIRST_MINUTE) + shared);
    return 2 * explained >= risen
        ? null
        : new Warning(
            "unexplained-growth",
            String.format(
                Locale.ROOT,
                "The live heap has risen from %,d MB to %,d MB since the first minute, and findings, notes and shared objects explain only %,d MB of that. Two heap dumps and the command analyze will show the rest.",
                before / MB,
                live / MB,
                explained / MB));
  }
}
