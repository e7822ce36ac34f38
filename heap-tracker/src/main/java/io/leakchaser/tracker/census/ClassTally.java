package io.leakchaser.tracker.census;

import io.leakchaser.tracker.graph.HeapClass;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts a row's members by class. Of many classes it keeps the commonest, which is what matters.
 */
final class ClassTally {
  private static final int MOST = 6;

  /** The members of one class, and one of them, or else the entry that refers to one. */
  static final class Count {
    final HeapClass type;
    final boolean areKeys;
    double count;
    int example;
    boolean isExampleAMember;

    Count(HeapClass type, boolean areKeys) {
      this.type = type;
      this.areKeys = areKeys;
    }
  }

  final List<Count> counts = new ArrayList<>(2);

  /** The entry is the example of a member that has a shorter path from elsewhere. */
  Count add(HeapClass type, boolean isKey, double weight, int entry) {
    int least = 0;
    for (int i = 0; i < counts.size(); i++) {
      Count known = counts.get(i);
      // Each of many loaders may have defined the same class.
      if (known.areKeys == isKey
          && (known.type == type || known.type.stableName().equals(type.stableName()))) {
        known.count += weight;
        return known;
      }
      least = known.count < counts.get(least).count ? i : least;
    }
    if (counts.size() == MOST) {
      counts.remove(least);
    }
    Count added = new Count(type, isKey);
    added.count = weight;
    added.example = entry;
    counts.add(added);
    return added;
  }

  List<Reading.Members> commonest(double scale) {
    List<Reading.Members> members = new ArrayList<>(counts.size());
    for (Count one : counts) {
      members.add(
          new Reading.Members(one.type.stableName(), one.areKeys, Math.round(scale * one.count)));
    }
    return members;
  }
}
