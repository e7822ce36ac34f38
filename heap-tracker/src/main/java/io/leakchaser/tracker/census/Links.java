package io.leakchaser.tracker.census;

import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.SearchedHeap;

/**
 * The fields by which objects form chains and trees. Such a field is the inside of a container, and
 * the holder is the field before it.
 */
final class Links {
  /** From one link to the next there are at most so many references. */
  private static final int LONGEST_STEP = 4;

  private static final int FEWEST_REPEATS = 8;

  private final byte[] repeats;

  Links(SearchedHeap heap) {
    PathTree tree = heap.tree();
    repeats = new byte[heap.graph().fieldCount()];
    for (int position = 0; position < tree.size(); position++) {
      int field = tree.edgeAt(position);
      if (field >= 0 && repeats[field] < FEWEST_REPEATS && isRepeat(heap, position, field)) {
        repeats[field]++;
      }
    }
  }

  /** A field that holds a collection is a holder even if it repeats, as a server's children do. */
  private static boolean isRepeat(SearchedHeap heap, int position, int field) {
    PathTree tree = heap.tree();
    int at = tree.parentRankAt(position) - 1;
    for (int step = 0; step < LONGEST_STEP && at >= 0; step++) {
      if (tree.edgeAt(at) == field) {
        for (int below = position; below != at; below = tree.parentRankAt(below) - 1) {
          if (heap.roles().isCollection(tree.at(below))) {
            return false;
          }
        }
        return !heap.graph().field(field).isStatic();
      }
      at = tree.parentRankAt(at) - 1;
    }
    return false;
  }

  boolean has(int field) {
    return field >= 0 && repeats[field] == FEWEST_REPEATS;
  }
}
