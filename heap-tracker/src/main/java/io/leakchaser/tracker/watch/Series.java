package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Reading;

/** The ways in which a row can grow. */
public enum Series {
  ENTRIES,
  /** One owner's container grows, among others that come and go. */
  LARGEST,
  /** Arrays or strings get longer. */
  DATA;

  /** Two arrays that differ by less than this share are of the same size. */
  private static final double SAME_SIZE = 0.05;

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

  /**
   * Whether a row has more only because more objects have its field. It is then a part of whatever
   * holds those.
   */
  boolean isOfItsOwners(Reading before, Reading now) {
    if (now.shape() == Reading.Shape.CROWD || now.shape() == Reading.Shape.RECURSIVE) {
      return false;
    }
    long gain = of(now) - of(before);
    long newOwners = now.owners() - before.owners();
    long total = this == DATA ? now.dataBytes() : now.entries();
    boolean byOneOwner =
        this != DATA && 2 * (now.largest() - before.largest()) > gain && 2 * now.largest() > total;
    return this != LARGEST
        && (newOwners > 1 || (this == DATA && hasOneMoreOfTheSameSize(before, now)))
        && !byOneOwner
        && 2.0 * newOwners / now.owners() >= (double) gain / Math.max(1, total);
  }

  /** As when a pool of a few large chunks takes another. */
  private static boolean hasOneMoreOfTheSameSize(Reading before, Reading now) {
    double each = (double) before.dataBytes() / Math.max(1, before.owners());
    return before.owners() > 1
        && now.owners() == before.owners() + 1
        && Math.abs(now.dataBytes() - each * now.owners()) <= SAME_SIZE * each;
  }
}
