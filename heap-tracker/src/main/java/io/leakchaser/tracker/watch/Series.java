package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Reading;

/** The ways in which a row can grow. */
public enum Series {
  ENTRIES,
  /** One owner's container grows, among others that come and go. */
  LARGEST,
  /** Arrays or strings get longer. */
  DATA;

  public long of(Reading reading) {
    return this == ENTRIES
        ? reading.entries()
        : this == LARGEST ? reading.largest() : reading.dataBytes();
  }

  /** The standard error of that number. */
  double errorOf(Reading reading) {
    return of(reading)
        * (double) (this == DATA ? reading.dataError() : this == ENTRIES ? reading.error() : 0);
  }
}
