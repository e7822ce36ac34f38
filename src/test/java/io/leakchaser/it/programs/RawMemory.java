package io.leakchaser.it.programs;

import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/**
 * The methods of sun.misc.Unsafe, which javac warns of if it is named. They are bound as lambdas,
 * which add no frame to a stack.
 */
final class RawMemory {
  static final Allocate ALLOCATE = bind(Allocate.class);
  static final Reallocate REALLOCATE = bind(Reallocate.class);
  static final Free FREE = bind(Free.class);
  static final Fill FILL = bind(Fill.class);
  static final Read READ = bind(Read.class);

  interface Allocate {
    long allocateMemory(long bytes);
  }

  interface Reallocate {
    long reallocateMemory(long address, long bytes);
  }

  interface Free {
    void freeMemory(long address);
  }

  interface Fill {
    void setMemory(long address, long bytes, byte value);
  }

  interface Read {
    byte getByte(long address);
  }

  private RawMemory() {}

  private static <T> T bind(Class<T> shape) {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      Method method = shape.getMethods()[0];
      String name = method.getName();
      MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      MethodType factory = MethodType.methodType(shape, unsafe);
      return shape.cast(
          LambdaMetafactory.metafactory(
                  lookup, name, factory, type, lookup.findVirtual(unsafe, name, type), type)
              .getTarget()
              .invoke(instance.get(null)));
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
