package io.leakchaser.tracker.report;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.paths.FrameStrings;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Says which threads have most of what local variables keep, and what each of them is doing. */
final class Keepers {
  private static final int MOST_FRAMES = 6;

  /** A thread with less than this part of what the first has is not worth naming. */
  private static final double NOTABLE = 0.1;

  private Keepers() {}

  static List<String> sentences(List<Pile.Keeper> keepers) {
    return keepers.stream()
        .filter(one -> one.share() >= NOTABLE * keepers.get(0).share())
        .filter(one -> keepers.size() > 1 || !one.frames().isEmpty())
        .map(Keepers::sentence)
        .toList();
  }

  private static String sentence(Pile.Keeper keeper) {
    String frames =
        keeper.frames().stream()
            .filter(frame -> !FrameStrings.isJdk(frame) && !frame.contains("$$Lambda"))
            .distinct()
            .limit(MOST_FRAMES)
            .collect(Collectors.joining(", called from "));
    return String.format(
        Locale.ROOT,
        "Thread \"%s\" has %.0f%% of it%s.",
        Redaction.cut(keeper.thread()),
        100 * keeper.share(),
        frames.isEmpty() ? "" : ", in " + frames);
  }
}
