package io.leakchaser.tracker.live;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Records in two lists: those that have outlived a collection, and those that have not yet. */
final class RecordGenerations {
  final List<Tracked> young = new ArrayList<>();
  final List<Tracked> survivors = new ArrayList<>();

  int size() {
    return young.size() + survivors.size();
  }

  /** After a collection, makes survivors of the young records that it did not clear. */
  void promote() {
    young.removeIf(Tracked::isCleared);
    survivors.addAll(young);
    young.clear();
  }

  void dropDead() {
    young.removeIf(Tracked::isCleared);
    survivors.removeIf(Tracked::isCleared);
  }

  double estimateBytes(SplittableRandom random) {
    return RecordSizes.total(young, random) + RecordSizes.total(survivors, random);
  }

  /**
   * Leaves about {@code target} records, and returns whether an exact one was lost. The survivors
   * may keep half of the places, so that a flood of young garbage cannot displace them.
   */
  boolean thinTo(int target, SplittableRandom random) {
    dropDead();
    int forSurvivors = Math.min(survivors.size(), Math.max(target / 2, target - young.size()));
    boolean lostSurvivor = Thinning.thin(survivors, forSurvivors, random);
    boolean lostYoung = Thinning.thin(young, target - forSurvivors, random);
    return lostSurvivor || lostYoung;
  }
}
