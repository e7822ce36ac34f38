package io.leakchaser.it.programs;

import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** The way to raw memory that applications have on every JDK. */
final class RawMemory {
  static final Unsafe UNSAFE = find();

  private RawMemory() {}

  private static Unsafe find() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
