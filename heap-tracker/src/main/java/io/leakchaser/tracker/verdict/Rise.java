package io.leakchaser.tracker.verdict;

/** A stretch of measurements, up to the latest, over which a holder has kept growing. */
public record Rise(Measurement from, Measurement to) {
  public long gain() {
    return to.count() - from.count();
  }

  public double seconds() {
    return to.at().seconds() - from.at().seconds();
  }
}
