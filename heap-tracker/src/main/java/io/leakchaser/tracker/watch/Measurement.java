package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.run.Timeline;

/** What a census measured of a row, at some time between two moments. */
public record Measurement(Moment at, Moment until, Reading reading) {
  public Measurement(Moment at, Reading reading) {
    this(at, at, reading);
  }

  static Measurement of(Reading reading, Timeline times) {
    return new Measurement(times.at(reading.firstRead()), times.after(reading.lastRead()), reading);
  }
}
