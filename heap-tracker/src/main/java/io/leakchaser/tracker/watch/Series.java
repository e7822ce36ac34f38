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

  /** The largest of owners that are all alike says nothing that their sum does not say better. */
  boolean tellsOf(Reading reading) {
    long others = reading.entries() - reading.largest();
    return this != LARGEST
        || (reading.owners() > 1 && reading.largest() * (reading.owners() - 1) >= 2 * others);
  }

  /** The standard error of that number. */
  double errorOf(Reading reading) {
    return of(reading)
        * (double) (this == DATA ? reading.dataError() : this == ENTRIES ? reading.error() : 0);
  }
}
