package io.leakchaser.tracker.check;

import java.util.List;

/**
 * The options that change a verdict.
 *
 * @param ignores holders and finding ids
 */
public record Rules(List<String> ignores, long staleness, boolean strict) {}
