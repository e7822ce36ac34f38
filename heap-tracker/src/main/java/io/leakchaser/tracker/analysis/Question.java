package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Progress;
import java.util.List;
import java.util.Set;

/**
 * All that the analysis needs besides the graph and the suspects.
 *
 * @param collections the names of the loaded classes that are a Map or a Collection
 * @param rising the keys of the groups that were measured to grow
 * @param reported the keys of the groups that are findings, which keep their names in a merger
 * @param clearings when collections last cleared weak references, oldest first
 * @param strict whether staleness will replace growth, so that every holder is a candidate
 */
public record Question(
    Subject subject,
    Progress progress,
    Set<String> collections,
    Layout layout,
    Set<String> rising,
    Set<String> reported,
    List<Moment> clearings,
    boolean strict) {

  /** What is looked for. */
  public enum Subject {
    /** A walk can show only this, since finding no path proves nothing there. */
    GROWTH,
    VIOLATIONS,
    BOTH
  }

  Moment now() {
    return progress.now();
  }

  /** The first look follows the start-up. */
  boolean isAnyAfterTheFirstLook(List<Alive> survivors) {
    List<Moment> looks = progress.earlierLooks();
    return !looks.isEmpty()
        && survivors.stream().anyMatch(one -> one.birth().seconds() > looks.get(0).seconds());
  }
}
