package io.leakchaser.tracker.verdict;

/** How much there was at one moment: a holder's objects, or the heap's bytes. */
public record Measurement(Moment at, long count) {}
