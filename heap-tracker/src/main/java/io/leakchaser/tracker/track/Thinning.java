package io.leakchaser.tracker.track;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Drops records at random, at the sites that have most. Those that stay stand for the others. */
final class Thinning {
  private Thinning() {}

  /** Leaves about so many records, and returns whether an exact one was lost. */
  static boolean byNumber(List<Tracked> records, int most, SplittableRandom random) {
    return records.size() > most && thin(records, false, most, random);
  }

  /** Leaves records of about so many bytes of objects. */
  static void bySize(List<Tracked> records, long most, SplittableRandom random) {
    if (amountOf(records, true) > most) {
      thin(records, true, most / 4.0 * 3, random);
    }
  }

  private static boolean thin(
      List<Tracked> records, boolean bySize, double most, SplittableRandom random) {
    Map<Site, List<Tracked>> bySite = new HashMap<>();
    for (Tracked record : records) {
      bySite.computeIfAbsent(record.site(), site -> new ArrayList<>()).add(record);
    }
    List<List<Tracked>> sites = new ArrayList<>(bySite.values());
    sites.sort(Comparator.comparingDouble(site -> amountOf(site, bySize)));
    records.clear();
    boolean lostExact = false;
    double left = most;
    for (int i = 0; i < sites.size(); i++) {
      List<Tracked> site = sites.get(i);
      double amount = amountOf(site, bySize);
      double least = (bySize ? 2.0 : 0.5) / site.size();
      double chance = Math.min(1, Math.max(least, left / (sites.size() - i) / Math.max(1, amount)));
      left -= chance * amount;
      int keptBefore = records.size();
      for (int next = 0; next < site.size(); next++) {
        Tracked record = site.get(next);
        // A few large arrays must not lose their only stack.
        boolean isLastChance = bySize && next == site.size() - 1 && records.size() == keptBefore;
        if (isLastChance || random.nextDouble() < chance) {
          record.weight /= (float) chance;
          record.site().thinnedTo = Math.max(record.site().thinnedTo, (int) record.weight);
          records.add(record);
        } else {
          lostExact |= record.isExact();
          record.clear();
        }
      }
    }
    return lostExact;
  }

  private static double amountOf(List<Tracked> records, boolean bySize) {
    double bytes = 0;
    for (int i = 0; bySize && i < records.size(); i++) {
      bytes += records.get(i).size;
    }
    return bySize ? bytes : records.size();
  }
}
