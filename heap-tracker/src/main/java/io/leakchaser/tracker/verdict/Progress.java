package io.leakchaser.tracker.verdict;

import java.util.List;

/**
 * The stretch of a run that is judged.
 *
 * @param start the start of the program, or of a leak test's calls
 * @param typeCounts how many transactions of each type have ended
 * @param earlierLooks when the heap was walked or dumped before, oldest first
 */
public record Progress(
    Moment start, Moment now, List<Long> typeCounts, List<Moment> earlierLooks) {}
