package io.leakchaser.tracker.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is done to every finished report before anyone reads it: the application's data is taken
 * out, and what the user has accepted becomes a note.
 *
 * @param ignores holders and ids
 * @param baseline a stored report
 */
public record Review(List<String> ignores, @Nullable Report baseline) {
  public Report apply(Report report) {
    Report redacted = Redaction.apply(report);
    return new Ignores(ignores)
        .apply(
            baseline == null ? redacted : new Baseline(Redaction.apply(baseline)).apply(redacted));
  }
}
