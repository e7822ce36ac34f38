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

  // The references declared here, as parallel arrays for the search's inner loop.
  final int[] fields;
  final long[] positions;

  /** The nearest inherited shape that declares references. */
  final @Nullable Shape inherited;

  private final long references;
  private final long primitiveBytes;

  Shape(List<Slot> slots, @Nullable Shape parent) {
    List<Slot> declared = slots.stream().filter(slot -> slot.type() == BasicType.OBJECT).toList();
    fields = declared.stream().mapToInt(Slot::field).toArray();
    positions = declared.stream().mapToLong(Slot::position).toArray();
    inherited = parent == null || parent.fields.length > 0 ? parent : parent.inherited;
    references = fields.length + (parent == null ? 0 : parent.references);
    primitiveBytes =
        slots.stream().mapToLong(slot -> slot.type().bytes(0)).sum()
            + (parent == null ? 0 : parent.primitiveBytes);
  }

  /** The size of all the values, inherited ones too. */
  long bytes(int referenceBytes) {
    return primitiveBytes + references * referenceBytes;
  }
}
