package io.leakchaser.tracker.check;

import java.time.Duration;

/**
 * The options that change a check.
 *
 * @param auto whether the agent may report, collect and pause unasked
 * @param attached whether it has joined a JVM that was already at work
 */
public record CheckOptions(
    boolean strict,
    boolean auto,
    boolean attached,
    long memory,
    Duration interval,
    Duration maxPause) {
  private static final double TEN_MINUTES = 600;
  private static final int INTERVALS_OF_PATIENCE = 20;

  double intervalSeconds() {
    return interval.toMillis() / 1000.0;
  }

  /** The seconds of growth after which the agent speaks unasked. */
  double patience() {
    return Math.min(TEN_MINUTES, INTERVALS_OF_PATIENCE * intervalSeconds());
  }
}
