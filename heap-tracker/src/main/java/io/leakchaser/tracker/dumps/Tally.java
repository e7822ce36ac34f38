package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapGraph;

/** Some objects of one class. */
final class Tally {
  long count;
  long bytes;

  /** How many elements are in use, in those that are long arrays. */
  long elements;

  /** The first to be added, which is the nearest to a root if they come by rank. */
  int first = HeapGraph.NONE;

  int largest = HeapGraph.NONE;
  long largestBytes;

  void add(int object, long size) {
    if (count++ == 0) {
      first = object;
    }
    bytes += size;
    if (size > largestBytes) {
      largest = object;
      largestBytes = size;
    }
  }

  void add(Tally other) {
    if (count == 0) {
      first = other.first;
    }
    count += other.count;
    bytes += other.bytes;
    elements += other.elements;
    if (other.largestBytes > largestBytes) {
      largest = other.largest;
      largestBytes = other.largestBytes;
    }
  }
}
