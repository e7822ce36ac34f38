package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.run.Moment;

/** What a census measured of a row, and when. */
public record Measurement(Moment at, Reading reading) {}
