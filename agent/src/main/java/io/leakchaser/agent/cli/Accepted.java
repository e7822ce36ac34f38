package io.leakchaser.agent.cli;

import io.leakchaser.tracker.report.Review;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which findings the user knows of already. */
final class Accepted {
  @Option(
      names = "--ignore",
      paramLabel = "HOLDER",
      split = "[;,]",
      splitSynopsisLabel = ";",
      description = "A holder or a finding's id to make a note, as the agent's option does.")
  private List<String> ignores = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "A stored report, whose findings are notes unless they are markedly worse.")
  private @Nullable Path baseline;

  boolean hasBaseline() {
    return baseline != null;
  }

  /** To be called before the work, which a bad baseline would waste. */
  Review review() throws Failure {
    return new Review(ignores, baseline == null ? null : Main.read(baseline));
  }
}
