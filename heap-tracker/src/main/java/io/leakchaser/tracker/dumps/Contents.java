package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The objects of a pile by class, at three levels. */
final class Contents {
  private static final int MOST_REFERENCES = 64;

  /** Every object, with its own size. */
  final Map<HeapClass, Tally> all = new LinkedHashMap<>();

  /** The objects that lead to much of the pile: its containers, or the links of a chain. */
  final Map<HeapClass, Tally> trunk = new LinkedHashMap<>();

  /** The outermost objects below those that are no part of a container, with all that they keep. */
  final Map<HeapClass, Tally> members = new LinkedHashMap<>();

  /** Some of the weak references among the members and the container's entries. */
  final List<Integer> references = new ArrayList<>();

  long referenceCount;

  /** How many entries the collector has yet to clear, and the container then to drop. */
  long collectable;

  final ClearedEntries cleared = new ClearedEntries();

  void addReference(int reference) {
    if (referenceCount++ < MOST_REFERENCES) {
      references.add(reference);
    }
  }

  static Tally of(Map<HeapClass, Tally> level, HeapClass type) {
    return level.computeIfAbsent(type, absent -> new Tally());
  }
}
