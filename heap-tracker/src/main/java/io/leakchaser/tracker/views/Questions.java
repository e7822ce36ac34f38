package io.leakchaser.tracker.views;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The views that a user has asked for.
 *
 * @param classes names as they were typed
 * @param nearest picks, of some names, the one that was probably meant
 */
public record Questions(
    Set<Topic> topics, List<String> classes, BiFunction<String, List<String>, String> nearest) {
  public static final Questions NONE = new Questions(Set.of(), List.of(), (name, known) -> name);

  /** A view that needs no argument. */
  public enum Topic {
    THREADS,
    HISTOGRAM,
    TREE,
    LOADERS,
    /** The holders of the classes at the top of the histogram. */
    LARGEST_CLASSES
  }

  public Questions with(Topic topic) {
    Set<Topic> more = EnumSet.of(topic);
    more.addAll(topics);
    return new Questions(more, classes, nearest);
  }

  public boolean isEmpty() {
    return topics.isEmpty() && classes.isEmpty();
  }

  public boolean has(Topic topic) {
    return topics.contains(topic);
  }
}
