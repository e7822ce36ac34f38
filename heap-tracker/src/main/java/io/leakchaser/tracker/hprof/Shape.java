package io.leakchaser.tracker.hprof;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where some values lie, and which of them are references: either a class's own, or those of its
 * instances.
 */
final class Shape {
  static final Shape EMPTY = new Shape(List.of(), null);

  /**
   * One value. A class's own is at a position in the file. An instance's is counted back from the
   * end of its record, which makes the position the same in every subclass.
   */
  record Slot(int field, BasicType type, long position) {}

  // The references, the inherited ones last, as parallel arrays for the inner loops.
  final int[] fields;
  final long[] positions;

  private final long primitiveBytes;

  Shape(List<Slot> declared, @Nullable Shape parent) {
    int own = 0;
    long primitives = parent == null ? 0 : parent.primitiveBytes;
    for (Slot slot : declared) {
      own += slot.type() == BasicType.OBJECT ? 1 : 0;
      primitives += slot.type().bytes(0);
    }
    primitiveBytes = primitives;
    fields = new int[own + (parent == null ? 0 : parent.fields.length)];
    positions = new long[fields.length];
    int next = 0;
    for (Slot slot : declared) {
      if (slot.type() == BasicType.OBJECT) {
        fields[next] = slot.field();
        positions[next++] = slot.position();
      }
    }
    if (parent != null) {
      System.arraycopy(parent.fields, 0, fields, own, parent.fields.length);
      System.arraycopy(parent.positions, 0, positions, own, parent.positions.length);
    }
  }

  /** The size of all the values, inherited ones too. */
  long bytes(int referenceBytes) {
    return primitiveBytes + (long) fields.length * referenceBytes;
  }
}
