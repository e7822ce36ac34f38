package io.leakchaser.tracker.track;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Records in two lists: those that have outlived a collection, and those that have not yet. */
final class RecordGenerations {
  private static final int LOOKS = 512;

  final List<Tracked> young = new ArrayList<>();
  final List<Tracked> survivors = new ArrayList<>();

  int size() {
    return young.size() + survivors.size();
  }

  /** After a collection, makes survivors of the young records that it did not clear. */
  void promote() {
    dropDead(young);
    survivors.addAll(young);
    young.clear();
  }

  void dropDead() {
    dropDead(young);
    dropDead(survivors);
  }

  /** No lambda: the first one would add a tenth to a small program's start-up. */
  static void dropDead(List<Tracked> records) {
    int kept = 0;
    for (int i = 0; i < records.size(); i++) {
      if (!records.get(i).isCleared()) {
        records.set(kept++, records.get(i));
      }
    }
    records.subList(kept, records.size()).clear();
  }

  /** What the records take of the heap, from a look at some of them. */
  double estimateBytes(SplittableRandom random) {
    int stride = 1 + size() / LOOKS;
    double text = 0;
    for (int i = random.nextInt(stride); i < size(); i += stride) {
      text += (i < young.size() ? young.get(i) : survivors.get(i - young.size())).textBytes;
    }
    return text * stride + (double) size() * Tracked.BYTES;
  }

  /**
   * Leaves about {@code target} records, and returns whether an exact one was lost. The survivors
   * may keep half of the places, so that a flood of young garbage cannot displace them.
   */
  boolean thinTo(int target, SplittableRandom random) {
    dropDead();
    int forSurvivors = Math.min(survivors.size(), Math.max(target / 2, target - young.size()));
    boolean lostSurvivor = Thinning.byNumber(survivors, forSurvivors, random);
    boolean lostYoung = Thinning.byNumber(young, target - forSurvivors, random);
    return lostSurvivor || lostYoung;
  }
}
