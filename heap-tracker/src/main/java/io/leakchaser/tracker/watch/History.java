package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.verdict.Measurement;
import io.leakchaser.tracker.verdict.Moment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Measurements in the order of time. The older they are, the fewer of them are kept. */
final class History {
  private static final int MOST = 96;

  /** Peaks and troughs tell a saw-tooth from a rise, so they are the last to go. */
  private static final int WORTH_OF_A_TURN = 4;

  private final List<Measurement> points = new ArrayList<>();

  void add(Measurement measurement) {
    points.add(measurement);
    if (points.size() > MOST) {
      int least = 1;
      for (int i = 2; i < points.size() - 1; i++) {
        least = worth(i) < worth(least) ? i : least;
      }
      points.remove(least);
    }
  }

  /** The gap that the point's removal would leave, for its age. */
  private double worth(int i) {
    double now = secondsAt(points.size() - 1);
    double age = now - secondsAt(i) + (now - secondsAt(0)) / 4;
    boolean turn = Long.signum(change(i)) * Long.signum(change(i + 1)) < 0;
    return (secondsAt(i + 1) - secondsAt(i - 1)) / age * (turn ? WORTH_OF_A_TURN : 1);
  }

  private long change(int i) {
    return points.get(i).count() - points.get(i - 1).count();
  }

  private double secondsAt(int i) {
    return points.get(i).at().seconds();
  }

  void scale(double factor) {
    points.replaceAll(point -> new Measurement(point.at(), Math.round(point.count() * factor)));
  }

  void clear() {
    points.clear();
  }

  List<Measurement> points() {
    return Collections.unmodifiableList(points);
  }

  void dropFrom(Moment moment) {
    points.removeIf(point -> point.at().seconds() >= moment.seconds());
  }

  long latest() {
    return points.isEmpty() ? 0 : points.get(points.size() - 1).count();
  }

  /** The latest count at or before that time; zero if the history begins later. */
  long countAt(double seconds) {
    long count = 0;
    for (Measurement point : points) {
      count = point.at().seconds() <= seconds ? point.count() : count;
    }
    return count;
  }
}
