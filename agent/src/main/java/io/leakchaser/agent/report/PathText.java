package io.leakchaser.agent.report;

import io.leakchaser.tracker.paths.Step;
import java.util.ArrayList;
import java.util.List;

/** Draws a path as a tree, in ASCII: standard error is often not UTF-8. */
final class PathText {
  private static final int LONGEST_IN_FULL = 12;
  private static final int DEEPEST_INDENT = 8;

  private PathText() {}

  static List<String> lines(List<Step> path) {
    List<String> rows = new ArrayList<>();
    int skipped = 0;
    for (int i = 0; i < path.size(); i++) {
      // A lone step takes no more room than saying that it was left out.
      if (!matters(path, i) && (skipped > 0 || !matters(path, i + 1))) {
        skipped++;
        continue;
      }
      if (skipped > 0) {
        rows.add("... " + skipped + " references");
        skipped = 0;
      }
      rows.add(describe(path, i) + mark(path.get(i)));
    }
    for (int i = 1; i < rows.size(); i++) {
      rows.set(i, "   ".repeat(Math.min(i - 1, DEEPEST_INDENT)) + "`- " + rows.get(i));
    }
    return rows;
  }

  /** A long path keeps its ends and the holder's neighbours. */
  private static boolean matters(List<Step> path, int index) {
    return path.size() <= LONGEST_IN_FULL
        || index < 3
        || index >= path.size() - 3
        || path.subList(index - 1, index + 3).stream()
            .anyMatch(step -> step.holder() || step.grows());
  }

  private static String describe(List<Step> path, int index) {
    Step step = path.get(index);
    if (step.name().isEmpty()) {
      return step.type();
    }
    boolean nextNamesType =
        index + 1 < path.size() && path.get(index + 1).name().startsWith(step.type() + ".");
    String type = nextNamesType ? "" : " (" + Words.simpleName(step.type()) + ")";
    return switch (step.via()) {
      case "field" -> step.name() + type;
      case "thread" -> "thread \"" + step.name() + "\"" + type;
      case "local" -> "a local of " + step.name() + type;
      default -> step.via() + " " + step.name() + type;
    };
  }

  private static String mark(Step step) {
    return step.grows() ? "   <- grows" : step.holder() ? "   <- holder" : "";
  }
}
