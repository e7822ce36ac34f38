package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.verdict.Moment;
import java.util.Map;

/** How many objects each holder of survivors kept at one check. */
public record Populations(Moment moment, Map<String, Long> byHolder) {}
