package io.leakchaser.tracker.pools;

/** Growth that is no leak, with the setting to change. Reports give it as a warning. */
public record Advice(String code, String message) {}
