package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A finding's growth. Positions are percentages of the plot, so that the plot stretches to the
 * page's width while its labels keep their size.
 *
 * @param line the points of the curve
 * @param area the points of the shape under it
 * @param description the chart in words, for a screen reader
 */
record GrowthChart(
    String title,
    String line,
    String area,
    List<Tick> columns,
    List<Tick> rows,
    String unit,
    String description) {

  record Tick(String position, String label) {}

  /**
   * Returns null where there is no trend to show. A note has none: its points may be the births of
   * what is alive now, and those rise however level their number is.
   */
  static @Nullable GrowthChart of(Finding finding) {
    List<Finding.Point> points = finding.growth();
    if (points.size() < 2 || finding.reason() != null) {
      return null;
    }
    Finding.Point first = points.get(0);
    Finding.Point last = points.get(points.size() - 1);
    if (last.at() <= first.at()) {
      return null;
    }
    boolean elements =
        finding.className().endsWith("[]")
            && (finding.count() == 1 || last.count() > 8 * finding.count());
    Unit unit = Unit.of(finding, last.at());
    Axis across = Axis.upTo((double) last.at() / unit.size(), 0, 100);
    Axis up =
        Axis.upTo((double) points.stream().mapToLong(Finding.Point::count).max().orElse(0), 100, 0);
    String line =
        points.stream()
            .map(
                point ->
                    across.position((double) point.at() / unit.size())
                        + ","
                        + up.position((double) point.count()))
            .collect(Collectors.joining(" "));
    String start = across.position((double) first.at() / unit.size());
    String end = across.position((double) last.at() / unit.size());
    return new GrowthChart(
        elements ? "array elements over time" : PoolWording.unit(finding) + "s kept over time",
        line,
        start + ",100 " + line + " " + end + ",100",
        across.ticks(),
        up.ticks(),
        unit.name(),
        "From "
            + Words.number(first.count())
            + " to "
            + Words.count(last.count(), elements ? "element" : PoolWording.unit(finding))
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

    String position(double value) {
      return String.format(Locale.ROOT, "%.1f", from + (to - from) * value / (step * steps));
    }

    List<Tick> ticks() {
      List<Tick> ticks = new ArrayList<>();
      for (int i = 0; i <= steps; i++) {
        ticks.add(new Tick(position(i * step), label(i * step)));
      }
      return ticks;
    }

    /** Short enough for six to stand side by side on a phone. */
    private static String label(double value) {
      if (value >= 1e9) {
        return Words.amount(value / 1e9) + "G";
      }
      if (value >= 1e6) {
        return Words.amount(value / 1e6) + "M";
      }
      return value >= 1e3 ? Words.amount(value / 1e3) + "k" : Words.amount(value);
    }
  }
}
