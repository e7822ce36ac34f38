package io.leakchaser.tracker.verdict;

/** One step of an array's growth. */
public record Enlargement(int length, Moment moment) {}
