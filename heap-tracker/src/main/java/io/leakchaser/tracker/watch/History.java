package io.leakchaser.tracker.watch;

import java.util.ArrayList;
import java.util.List;

/** Measurements in the order of time. The older they are, the fewer of them are kept. */
final class History {
  /** Peaks and troughs tell a saw-tooth from a rise, so they are the last to go. */
  private static final int WORTH_OF_A_TURN = 4;

  private final List<Measurement> points = new ArrayList<>(2);

  /** Returns whether the row has changed. Of a level stretch it keeps the two ends. */
  boolean add(Measurement measurement, int most) {
    int size = points.size();
    boolean same =
        size > 0 && points.get(size - 1).reading().countsTheSameAs(measurement.reading());
    if (same && size > 1 && points.get(size - 2).reading().countsTheSameAs(measurement.reading())) {
      points.set(size - 1, measurement);
    } else {
      points.add(measurement);
    }
    while (points.size() > most) {
      int least = 1;
      for (int i = 2; i < points.size() - 1; i++) {
        least = worth(i) < worth(least) ? i : least;
      }
      points.remove(least);
    }
    return !same;
  }

  /** The gap that the point's removal would leave, for its age. */
  private double worth(int i) {
    double now = secondsAt(points.size() - 1);
    double age = now - secondsAt(i) + (now - secondsAt(0)) / 4;
    boolean turn = Long.signum(change(i)) * Long.signum(change(i + 1)) < 0;
    return (secondsAt(i + 1) - secondsAt(i - 1)) / age * (turn ? WORTH_OF_A_TURN : 1);
  }

  private long change(int i) {
    return points.get(i).reading().entries() - points.get(i - 1).reading().entries();
  }

  private double secondsAt(int i) {
    return points.get(i).at().seconds();
  }

  List<Measurement> points() {
    return points;
  }
}
