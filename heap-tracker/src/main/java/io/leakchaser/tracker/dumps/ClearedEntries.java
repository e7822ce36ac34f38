package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.PathTree;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * A holder's weak entries whose keys have died. A healthy map has some at any moment, so what
 * counts is whether the same ones are in both dumps. Addresses change, but an entry keeps its key's
 * hash.
 */
final class ClearedEntries {
  private static final int MOST_HASHES = 256;
  private static final List<String> HASH_FIELDS = List.of("hash", "hashCode");

  /** The lowest, which makes the samples of two dumps overlap. */
  private final NavigableSet<Long> hashes = new TreeSet<>();

  private long count;

  void add(int reference, PathTree tree) {
    count++;
    // The hash is in the reference if that is the entry, and else in the entry that has it as key.
    if (!addHash(tree.graph(), reference)) {
      addHash(tree.graph(), tree.parent(reference));
    }
  }

  private boolean addHash(HeapGraph graph, int object) {
    for (String name : HASH_FIELDS) {
      long hash = DumpedJvm.numberOrZero(graph, object, name);
      if (hash != 0) {
        if (hashes.add(hash) && hashes.size() > MOST_HASHES) {
          hashes.pollLast();
        }
        return true;
      }
    }
    return false;
  }

  long count() {
    return count;
  }

  /** False also where that can't be told. */
  boolean areAllNewSince(ClearedEntries earlier) {
    if (hashes.isEmpty()) {
      return false;
    }
    Set<Long> comparable =
        hashes.size() < MOST_HASHES ? earlier.hashes : earlier.hashes.headSet(hashes.last(), true);
    return earlier.count == 0
        || (!comparable.isEmpty() && Collections.disjoint(comparable, hashes));
  }
}
