package io.leakchaser.tracker.hprof;

import java.io.IOException;

/**
 * What passes over the graph need of each object, by its number, so that they stay out of the file.
 *
 * <p>An object's row has a place for each of its references, with the number of the target plus
 * one. A primitive array's row has one place, with its length negated.
 */
final class ObjectTable {
  // A position and a class share a long: room for half a terabyte and 16 million classes.
  private static final int CLASS_BITS = 24;

  private final int size;
  private final Longs entries;
  private final Longs rowStarts;
  private final Ints rows;
  private final DumpedClass[] classes;

  ObjectTable(int size, Longs entries, Longs rowStarts, Ints rows, ClassTable classes) {
    this.size = size;
    this.entries = entries;
    this.rowStarts = rowStarts;
    this.rows = rows;
    this.classes = classes.all().toArray(new DumpedClass[0]);
  }

  static void requireRoomFor(DumpFile file, ClassTable classes) throws IOException {
    if (file.size() > Long.MAX_VALUE >> CLASS_BITS || classes.all().size() > 1 << CLASS_BITS) {
      throw new IOException("The heap dump is too large: over 512 GB or 16 million classes");
    }
  }

  /** Always positive. */
  static long entry(long position, DumpedClass type) {
    return position << CLASS_BITS | type.index();
  }

  void setEntry(int object, long entry) {
    entries.set(object, entry);
  }

  /** Rows are laid out in the order of their objects. */
  void endRow(int object, int length) {
    rowStarts.set(object + 1L, rowStart(object) + length);
  }

  void setTarget(long place, int object) {
    rows.set(place, object + 1);
  }

  void setPrimitiveLength(int array, int length) {
    rows.set(rowStart(array), -length);
  }

  long rowStart(int object) {
    return rowStarts.get(object);
  }

  int rowLength(int object) {
    return (int) (rowStart(object + 1) - rowStart(object));
  }

  /** NONE for null, and negative too in the row of a primitive array. */
  int target(long place) {
    return rows.get(place) - 1;
  }

  int primitiveLength(int array) {
    return -rows.get(rowStart(array));
  }

  int size() {
    return size;
  }

  long positionOf(int object) {
    return entries.get(object) >>> CLASS_BITS;
  }

  DumpedClass classOf(int object) {
    return classes[(int) entries.get(object) & ((1 << CLASS_BITS) - 1)];
  }

  /** A class's index is the number of its object. */
  boolean isClass(int object) {
    return object < classes.length;
  }

  DumpedClass asClass(int object) {
    return classes[object];
  }

  /** The layout of a class object's own values, or of an instance's. */
  Shape shapeOf(int object) {
    return isClass(object) ? classes[object].ownShape() : classOf(object).instanceShape();
  }
}
