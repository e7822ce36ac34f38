package io.leakchaser.tracker.analysis;

import java.util.List;

/** What the analysis found. */
public record Answer(List<Group> groups, Populations populations) {}
