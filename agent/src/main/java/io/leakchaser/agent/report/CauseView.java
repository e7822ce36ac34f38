package io.leakchaser.agent.report;

import io.leakchaser.tracker.explain.Cause;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a holder's entries stay, worded for the template. */
record CauseView(@Nullable String why, List<Row> rows) {
  record Row(String label, List<String> lines) {}

  /** Returns null where nothing at all is known. */
  static @Nullable CauseView of(Cause cause) {
    List<Row> rows =
        Stream.of(
                new Row("Look at", Stream.ofNullable(cause.at()).toList()),
                new Row("Added at", cause.add()),
                new Row("Removed at", cause.remove()),
                new Row(
                    "Measured",
                    Stream.ofNullable(cause.removedShare())
                        .map(share -> Words.amount(100 * share) + " removed for every 100 added")
                        .toList()))
            .filter(row -> !row.lines().isEmpty())
            .toList();
    return cause.why() == null && rows.isEmpty() ? null : new CauseView(cause.why(), rows);
  }
}
