package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.verdict.Moment;
import java.util.List;
import java.util.Set;

/**
 * All that the analysis needs besides the snapshot and the suspects.
 *
 * @param marker the number of the {@link Marker}
 * @param collections the names of the loaded classes that are a Map or a Collection
 * @param earlier oldest first
 * @param strict whether staleness will replace growth, so that every holder is a candidate
 */
public record Question(
    long marker,
    Moment now,
    List<Long> typeCounts,
    Set<String> collections,
    Layout layout,
    List<Populations> earlier,
    boolean strict) {}
