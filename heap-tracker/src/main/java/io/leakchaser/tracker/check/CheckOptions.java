package io.leakchaser.tracker.check;

import java.time.Duration;
import java.util.List;

/**
 * The options that change a check.
 *
 * @param ignores holders and finding ids
 */
public record CheckOptions(
    List<String> ignores, boolean strict, Duration interval, Duration maxPause, Duration timeout) {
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
