package io.leakchaser.tracker.live;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Shrinks a sample and keeps its estimates unbiased. The sites with the most records lose first.
 */
final class Thinning {
  /**
   * Generational ZGC leaves dead samples uncleared for minutes. Those that a walk has seen alive
   * form a group of their own, or a slow leak at a busy site would be thinned away with the dead.
   */
  private record Stratum(Site site, boolean seenAlive) {}

  /**
   * Threads and classes are added to the JVM's sample, and each site keeps enough for a verdict.
   */
  private static final int FEWEST_OF_THE_ADDED = 100;

  private Thinning() {}

  /** Leaves about {@code target} records, and returns whether an exact one was lost. */
  static boolean thin(List<Tracked> records, int target, SplittableRandom random) {
    if (records.size() <= target) {
      return false;
    }
    Map<Stratum, List<Tracked>> strata = new HashMap<>();
    for (Tracked record : records) {
      strata
          .computeIfAbsent(new Stratum(record.site(), record.seenAlive), key -> new ArrayList<>())
          .add(record);
    }
    List<List<Tracked>> groups = new ArrayList<>(strata.values());
    groups.sort(Comparator.comparingInt(List::size));
    int shortestSpared = shortestSpared(records, target / 4);
    boolean fromJvm = records.stream().anyMatch(record -> record.sampledByBytes);
    records.clear();
    boolean lostExact = false;
    for (int i = 0; i < groups.size(); i++) {
      List<Tracked> group = groups.get(i);
      double least = fromJvm && !group.get(0).sampledByBytes ? FEWEST_OF_THE_ADDED : 0.5;
      double share = Math.max(least, (double) (target - records.size()) / (groups.size() - i));
      float threshold = group.size() <= share ? 0 : threshold(group, share);
      Site thinned = group.get(0).site();
      if (!group.get(0).sampledByBytes) {
        thinned.lightest = Math.max(thinned.lightest, threshold);
        thinned.thinnedTo = Math.max(thinned.thinnedTo, (int) threshold);
      }
      for (Tracked record : group) {
        boolean spared =
            record instanceof GrowingArray array
                && array.isNewStep()
                && array.length >= shortestSpared;
        if (spared || mass(record) >= threshold) {
          records.add(record);
        } else if (random.nextDouble() * threshold < mass(record)) {
          record.weight = record.sampledByBytes ? threshold / record.size : threshold;
          records.add(record);
        } else {
          lostExact |= record.isExact();
          record.clear();
        }
      }
    }
    return lostExact;
  }

  /** What a record stands for, in the unit by which it was sampled. */
  private static float mass(Tracked record) {
    return record.sampledByBytes ? record.bytes() : record.weight;
  }

  /** One record is all there is of an array that grows, so the longest of those are not sampled. */
  private static int shortestSpared(List<Tracked> records, int most) {
    int[] lengths = new int[records.size()];
    int count = 0;
    for (Tracked record : records) {
      if (record instanceof GrowingArray array && array.isNewStep()) {
        lengths[count++] = array.length;
      }
    }
    Arrays.sort(lengths, 0, count);
    return count <= most ? 0 : lengths[count - most - 1] + 1;
  }

  /** The mass to which light records are raised, at the risk of being dropped. */
  private static float threshold(List<Tracked> group, double share) {
    double total = 0;
    for (Tracked record : group) {
      total += mass(record);
    }
    double threshold = total / share;
    for (int round = 0; round < 3; round++) {
      double expected = 0;
      for (Tracked record : group) {
        expected += Math.min(1, mass(record) / threshold);
      }
      threshold *= expected / share;
    }
    return (float) threshold;
  }
}
