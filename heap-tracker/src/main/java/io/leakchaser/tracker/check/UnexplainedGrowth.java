package io.leakchaser.tracker.check;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.Watch;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Warns where the live heap has grown and no holder accounts for it, so that no report is a silent
 * all-clear.
 */
final class UnexplainedGrowth {
  private static final double NOTABLE_SHARE_OF_THE_HEAP = 0.1;
  private static final long MB = 1 << 20;

  private UnexplainedGrowth() {}

  static Optional<Warning> of(HeapLevel heap, Survey survey) {
    long risen = heap.gainSinceFirstMinute();
    if (risen < NOTABLE_SHARE_OF_THE_HEAP * heap.max()) {
      return Optional.empty();
    }
    Map<String, Double> byGroup = new HashMap<>();
    for (Sighting seen : survey.piles()) {
      Watch watch = survey.watches.get(seen.pile().key());
      if (watch != null) {
        double before =
            watch.readingAt(HeapLevel.FIRST_MINUTE).bytes()
                / (double) Math.max(1, watch.latest().bytes());
        Pile.Size size = seen.pile().size();
        byGroup.merge(size.group(), Math.max(0, 1 - before) * size.bytes(), Math::max);
      }
    }
    long explained = Math.round(byGroup.values().stream().mapToDouble(Double::doubleValue).sum());
    long before = heap.liveAfterFirstMinute();
    return 2 * explained >= risen
        ? Optional.empty()
        : Optional.of(
            new Warning(
                "unexplained-growth",
                String.format(
                    Locale.ROOT,
                    "The live heap has risen from %,d MB to %,d MB since the first minute, and findings, notes and shared objects explain only %,d MB of that. Two heap dumps and the command analyze will show the rest.",
                    before / MB,
                    (before + risen) / MB,
                    explained / MB)));
  }
}
