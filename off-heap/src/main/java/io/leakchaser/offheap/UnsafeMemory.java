package io.leakchaser.offheap;

import static java.lang.invoke.MethodType.methodType;

import io.leakchaser.offheap.memory.Memory;
import io.leakchaser.offheap.rewriting.UnsafeTransformer;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * The native methods behind the JDK's Unsafe, whose packages must have been opened to us. The JIT
 * turns a call through a constant handle into a direct one.
 */
final class UnsafeMemory implements Memory {
  private static final MethodHandle ALLOCATE = find("allocateMemory0", long.class, long.class);
  private static final MethodHandle REALLOCATE =
      find("reallocateMemory0", long.class, long.class, long.class);
  private static final MethodHandle FREE = find("freeMemory0", void.class, long.class);
  private static final MethodHandle GET_LONG =
      find("getLongUnaligned", long.class, Object.class, long.class);
  private static final MethodHandle PUT_LONG =
      find("putLongUnaligned", void.class, Object.class, long.class, long.class);
  private static final MethodHandle GET_BYTE = find("getByte", byte.class, long.class);
  private static final MethodHandle WRITE =
      find(
          "copyMemory", void.class, Object.class, long.class, Object.class, long.class, long.class);
  private static final long FIRST_BYTE = firstByte();
  private static final MethodHandle COPY =
      find("copyMemory", void.class, long.class, long.class, long.class);

  private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
    try {
      Class<?> unsafe = Class.forName(UnsafeTransformer.UNSAFE);
      return MethodHandles.privateLookupIn(unsafe, MethodHandles.lookup())
          .findVirtual(unsafe, name, methodType(result, parameters))
          .bindTo(unsafe.getMethod("getUnsafe").invoke(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JDK's Unsafe has no " + name, e);
    }
  }

  private static long firstByte() {
    try {
      return Class.forName(UnsafeTransformer.UNSAFE)
          .getField("ARRAY_BYTE_BASE_OFFSET")
          .getLong(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JDK's Unsafe has no ARRAY_BYTE_BASE_OFFSET", e);
    }
  }

  @Override
  public long allocate(long bytes) {
    try {
      return (long) ALLOCATE.invokeExact(wholeWords(bytes));
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  long reallocate(long address, long bytes) {
    try {
      return (long) REALLOCATE.invokeExact(address, wholeWords(bytes));
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public void free(long address) {
    try {
      FREE.invokeExact(address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public long getLong(long address) {
    try {
      return (long) GET_LONG.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public void putLong(long address, long value) {
    try {
      PUT_LONG.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public byte getByte(long address) {
    try {
      return (byte) GET_BYTE.invokeExact(address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public void write(long address, byte[] bytes, int length) {
    try {
      WRITE.invokeExact((Object) bytes, FIRST_BYTE, (Object) null, address, (long) length);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public void copy(long from, long to, long bytes) {
    try {
      COPY.invokeExact(from, to, bytes);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** As Unsafe itself rounds. */
  private static long wholeWords(long bytes) {
    return (bytes + Long.BYTES - 1) & -Long.BYTES;
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return new IllegalStateException(thrown);
  }
}
