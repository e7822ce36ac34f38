package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapClass;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** A loaded class, with the offsets of its references. */
final class LiveClass extends HeapClass {
  private static final int[] NO_FIELDS = {};

  final Class<?> type;
  final boolean isReference;

  /** The numbers of the static reference fields. */
  int[] statics = NO_FIELDS;

  /** The numbers of an instance's strong reference fields, inherited ones too. */
  int[] references = NO_FIELDS;

  /** An instance's size before alignment; zero until the class is seen to have one. */
  int instanceBytes;

  LiveClass(int index, Class<?> type, @Nullable LiveClass superclass) {
    super(
        index,
        type.getTypeName(),
        superclass,
        type.isArray(),
        type.isArray() && !type.getComponentType().isPrimitive());
    this.type = type;
    isReference = Reference.class.isAssignableFrom(type);
  }
}
