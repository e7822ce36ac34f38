package io.leakchaser.tracker.verdict;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A holder that keeps a random sample of all it was offered has survivors from every period, like a
 * leak. What gives it away is the site of its entries: of what that made, less is left the older it
 * is.
 */
final class Mortality {
  private static final int FEWEST_SURVIVORS = 120;

  /** Unless the holder keeps this much of a site's objects, the dead may be someone else's. */
  private static final double MOSTLY_OURS = 0.3;

  private Mortality() {}

  static boolean risesWithAge(List<Survivor> survivors) {
    return survivors.stream()
        .map(Survivor::origin)
        .collect(Collectors.groupingBy(Survivor.Origin::site))
        .values()
        .stream()
        .anyMatch(ofSite -> ofSite.size() >= FEWEST_SURVIVORS && risesAtSite(ofSite));
  }

  private static boolean risesAtSite(List<Survivor.Origin> ofSite) {
    List<Survivor.Origin> sorted = new ArrayList<>(ofSite);
    sorted.sort(Comparator.comparing(Survivor.Origin::earlier));
    double old = surviving(sorted, 0.10, 0.35);
    double middle = surviving(sorted, 0.35, 0.65);
    double recent = surviving(sorted, 0.65, 0.95);
    return recent >= MOSTLY_OURS
        && old < 0.45 * recent
        && old < 0.8 * middle
        && middle < 0.8 * recent;
  }

  /** The fraction that lives of what the site made between two quantiles of its survivors. */
  private static double surviving(List<Survivor.Origin> sorted, double from, double to) {
    double total = sorted.stream().mapToDouble(Survivor.Origin::objects).sum();
    double passed = 0;
    double alive = 0;
    double first = Double.NaN;
    double last = 0;
    for (Survivor.Origin origin : sorted) {
      if (passed >= from * total && passed < to * total) {
        first = Double.isNaN(first) ? origin.earlier() : first;
        last = origin.earlier() + origin.objects();
        alive += origin.objects();
      }
      passed += origin.objects();
    }
    return alive / (last - first);
  }
}
