package io.leakchaser.tracker.explain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a container's entries stay.
 *
 * @param at the frame to look at; null if the pattern is unknown
 * @param add the frames that add to the container
 * @param remove the frames that take out of it
 * @param removedShare how many entries were removed for each that was added, if that was measured
 * @param why the pattern in words, as a clause; null if it is unknown
 */
public record Cause(
    String pattern,
    @Nullable String at,
    List<String> add,
    List<String> remove,
    @Nullable Double removedShare,
    @Nullable String why) {
  public static final String NO_REMOVAL = "no-removal";
  public static final String REMOVAL_NOT_RUN = "removal-not-run";
  public static final String REMOVAL_SKIPPED = "removal-skipped";
  public static final String REMOVAL_MISSES = "removal-misses";
  public static final String UNKNOWN = "unknown";
}
