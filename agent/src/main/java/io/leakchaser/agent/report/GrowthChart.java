package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A finding's growth, in the coordinates of the template's 480 by 220 drawing.
 *
 * @param line the points of the curve
 * @param area the points of the shape under it
 * @param description the chart in words, for a screen reader
 */
record GrowthChart(
    String line,
    String area,
    List<Tick> columns,
    List<Tick> rows,
    String unit,
    String description) {
  private static final int LEFT = 56;
  private static final int RIGHT = 456;
  private static final int TOP = 12;
  private static final int BOTTOM = 176;

  record Tick(long position, String label) {}

  /** Returns null where there are too few points to show a trend. */
  static @Nullable GrowthChart of(Finding finding) {
    List<Finding.Point> points = finding.growth();
    if (points.size() < 2) {
      return null;
    }
    Finding.Point first = points.get(0);
    Finding.Point last = points.get(points.size() - 1);
    Unit unit = Unit.of(finding, last.at());
    Axis across = Axis.upTo((double) last.at() / unit.size(), LEFT, RIGHT);
    Axis up =
        Axis.upTo(
            (double) points.stream().mapToLong(Finding.Point::count).max().orElse(0), BOTTOM, TOP);
    String line =
        points.stream()
            .map(
                point ->
                    across.position((double) point.at() / unit.size())
                        + ","
                        + up.position((double) point.count()))
            .collect(Collectors.joining(" "));
    long start = across.position((double) first.at() / unit.size());
    long end = across.position((double) last.at() / unit.size());
    return new GrowthChart(
        line,
        start + "," + BOTTOM + " " + line + " " + end + "," + BOTTOM,
        across.ticks(),
        up.ticks(),
        unit.name(),
        "From "
            + Words.number(first.count())
            + " to "
            + Words.count(last.count(), "object")
            + " over "
            + Words.amount((double) (last.at() - first.at()) / unit.size())
            + " "
            + unit.name());
  }

  private record Unit(String name, long size) {
    static Unit of(Finding finding, long end) {
      Finding.Rate rate = finding.rate();
      if (rate == null ? finding.transaction() != null : rate.objectsPerTransaction() != null) {
        return new Unit("transactions", 1);
      }
      if (end >= 3 * 3_600_000) {
        return new Unit("hours", 3_600_000);
      }
      if (end >= 3 * 60_000) {
        return new Unit("minutes", 60_000);
      }
      return end >= 3_000 ? new Unit("seconds", 1_000) : new Unit("milliseconds", 1);
    }
  }

  /** Runs from 0 in at most five round steps. */
  private record Axis(double step, int steps, int from, int to) {
    static Axis upTo(double most, int from, int to) {
      double least = Math.max(1, most / 5);
      double power = Math.pow(10, Math.floor(Math.log10(least)));
      double step =
          power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
      return new Axis(step, Math.max(1, (int) Math.ceil(most / step)), from, to);
    }

    long position(double value) {
      return Math.round(from + (to - from) * value / (step * steps));
    }

    List<Tick> ticks() {
      List<Tick> ticks = new ArrayList<>();
      for (int i = 0; i <= steps; i++) {
        ticks.add(new Tick(position(i * step), label(i * step)));
      }
      return ticks;
    }

    private static String label(double value) {
      if (value >= 1e9) {
        return Words.amount(value / 1e9) + "G";
      }
      return value >= 1e6 ? Words.amount(value / 1e6) + "M" : Words.amount(value);
    }
  }
}
