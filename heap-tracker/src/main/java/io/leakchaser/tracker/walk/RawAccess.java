package io.leakchaser.tracker.walk;

import static java.lang.invoke.MethodType.methodType;

import io.leakchaser.tracker.graph.Layout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Reads fields without calling any method of their object, through the JDK's internal Unsafe. The
 * packages jdk.internal.misc and java.lang must have been opened to this class.
 */
final class RawAccess {
  private static final String UNSAFE = "jdk.internal.misc.Unsafe";
  private static final MethodHandle OFFSET =
      find("objectFieldOffset", long.class, Class.class, String.class);
  private static final MethodHandle UNINITIALISED =
      find("shouldBeInitialized", boolean.class, Class.class);
  private static final MethodHandle REFERENCE =
      find("getReference", Object.class, Object.class, long.class);
  private static final MethodHandle LONG = find("getLong", long.class, Object.class, long.class);
  private static final MethodHandle INT = find("getInt", int.class, Object.class, long.class);
  private static final MethodHandle SHORT = find("getShort", short.class, Object.class, long.class);
  private static final MethodHandle BYTE = find("getByte", byte.class, Object.class, long.class);
  private static final MethodHandle PUT_INT =
      find("putInt", void.class, Object.class, long.class, int.class);
  private static final MethodHandle FILL =
      find("setMemory", void.class, long.class, long.class, byte.class);

  // The native methods, so that native=leaks and native=guard do not see our blocks.
  private static final MethodHandle ALLOCATE = find("allocateMemory0", long.class, long.class);
  private static final MethodHandle FREE = find("freeMemory0", void.class, long.class);

  private RawAccess() {}

  private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
    try {
      Class<?> unsafe = Class.forName(UNSAFE);
      return MethodHandles.privateLookupIn(unsafe, MethodHandles.lookup())
          .findVirtual(unsafe, name, methodType(result, parameters))
          .bindTo(unsafe.getMethod("getUnsafe").invoke(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JDK's Unsafe has no " + name, e);
    }
  }

  static Layout layout() {
    try {
      int reference = Class.forName(UNSAFE).getField("ARRAY_OBJECT_INDEX_SCALE").getInt(null);
      return new Layout((int) offset(Integer.class, "value"), reference);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JDK's Unsafe does not give the size of a reference", e);
    }
  }

  /** A static field's offset is within the class object. */
  static long offset(Class<?> declarer, String field) {
    try {
      return (long) OFFSET.invokeExact(declarer, field);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static boolean isInitialised(Class<?> type) {
    try {
      return !(boolean) UNINITIALISED.invokeExact(type);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** The offset must be that of a reference field of this object, or the JVM may crash. */
  static @Nullable Object reference(Object object, long offset) {
    try {
      return (Object) REFERENCE.invokeExact(object, offset);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long integral(Object object, long offset, int bytes) {
    try {
      return switch (bytes) {
        case Long.BYTES -> (long) LONG.invokeExact(object, offset);
        case Integer.BYTES -> (int) INT.invokeExact(object, offset);
        case Short.BYTES -> (short) SHORT.invokeExact(object, offset);
        default -> (byte) BYTE.invokeExact(object, offset);
      };
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static int getInt(long address) {
    try {
      return (int) INT.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putInt(long address, int value) {
    try {
      PUT_INT.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** For small blocks only: the JVM cannot reach a safepoint while one is being zeroed. */
  static long allocateZeroed(long bytes) {
    try {
      long address = (long) ALLOCATE.invokeExact(bytes);
      if (address == 0) {
        throw new OutOfMemoryError("no native memory for a walk of the heap");
      }
      FILL.invokeExact(address, bytes, (byte) 0);
      return address;
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void free(long address) {
    try {
      FREE.invokeExact(address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static RuntimeException unchecked(Throwable e) {
    if (e instanceof Error error) {
      throw error;
    }
    return e instanceof RuntimeException runtime ? runtime : new IllegalStateException(e);
  }
}
