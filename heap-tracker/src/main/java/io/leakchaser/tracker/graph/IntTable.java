package io.leakchaser.tracker.graph;

/** A fixed number of ints, zero at first, kept off the Java heap. */
public interface IntTable {
  int get(int index);

  void set(int index, int value);

  /** Sets every entry to zero. */
  void clear();
}
