package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.Layout;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Reads fields without calling any method of their object, through the JDK's internal Unsafe, whose
 * package must have been opened to this class.
 */
public final class RawAccess {
  static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private RawAccess() {}

  public static Object withoutConstructor(Class<?> type) throws InstantiationException {
    return UNSAFE.allocateInstance(type);
  }

  static Layout layout() {
    return new Layout(
        (int) UNSAFE.objectFieldOffset(Integer.class, "value"), Unsafe.ARRAY_OBJECT_INDEX_SCALE);
  }

  /**
   * The offset must be that of a strong reference field of this object, or the JVM may crash. A
   * referent that is read so can come back from the dead.
   */
  static @Nullable Object reference(Object object, long offset) {
    return UNSAFE.getReference(object, offset);
  }

  /** The sort is the first letter of the field's descriptor. */
  static long integral(Object object, long offset, char sort) {
    return switch (sort) {
      case 'J' -> UNSAFE.getLong(object, offset);
      case 'I' -> UNSAFE.getInt(object, offset);
      case 'S' -> UNSAFE.getShort(object, offset);
      case 'B', 'Z' -> UNSAFE.getByte(object, offset);
      default -> Fields.ABSENT;
    };
  }
}
