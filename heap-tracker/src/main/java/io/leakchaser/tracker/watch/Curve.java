package io.leakchaser.tracker.watch;

import java.util.List;

/**
 * One series of a row's measurements along one clock. Its floor is the least that the row has had
 * from each moment on. A leak's floor keeps rising even under a saw-tooth.
 */
abstract class Curve {
  final List<Measurement> history;
  final Series series;
  final Scale scale;
  final double[] at;
  final long[] counts;
  final long[] floor;
  final int last;

  Curve(List<Measurement> history, Series series, Scale scale) {
    this.history = history;
    this.series = series;
    this.scale = scale;
    last = history.size() - 1;
    at = new double[history.size()];
    counts = new long[at.length];
    floor = new long[at.length];
    for (int i = last; i >= 0; i--) {
      at[i] = scale.of(history.get(i).at());
      counts[i] = series.of(history.get(i).reading());
      floor[i] = Math.min(counts[i], i == last ? Long.MAX_VALUE : floor[i + 1]);
    }
    // A row that was read while the program ran on gets the benefit of the doubt as to when.
    for (int i = 1; i < last; i++) {
      double part =
          (counts[i] - counts[i - 1]) / (double) Math.max(1, counts[last] - counts[i - 1]);
      double steady = at[i - 1] + part * (at[last] - at[i - 1]);
      at[i] =
          Math.max(at[i], Math.min(Math.min(steady, at[i + 1]), scale.of(history.get(i).until())));
    }
  }

  final double pace(int from, int to) {
    return floor[to] == floor[from] ? 0 : (floor[to] - floor[from]) / (at[to] - at[from]);
  }

  final double gain(double from, double to) {
    return floorAt(to) - floorAt(from);
  }

  private double floorAt(double point) {
    int next = 0;
    while (next <= last && at[next] <= point) {
      next++;
    }
    if (next == 0 || next > last) {
      return (double) floor[Math.min(next, last)];
    }
    double part = (point - at[next - 1]) / (at[next] - at[next - 1]);
    return floor[next - 1] + part * (floor[next] - floor[next - 1]);
  }
}
