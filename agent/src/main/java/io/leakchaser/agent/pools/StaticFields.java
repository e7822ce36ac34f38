package io.leakchaser.agent.pools;

import io.leakchaser.agent.jvm.JdkAccess;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Reads private static fields, without loading or initialising a class. */
final class StaticFields {
  private final JdkAccess jdk;
  private final Object unsafe;
  private final Method shouldBeInitialized;

  StaticFields(JdkAccess jdk) throws ReflectiveOperationException {
    this.jdk = jdk;
    jdk.open(Object.class.getModule(), "jdk.internal.misc");
    Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
    unsafe = type.getMethod("getUnsafe").invoke(null);
    shouldBeInitialized = type.getMethod("shouldBeInitialized", Class.class);
  }

  /** Null if the class has no such field, or has not been initialised. */
  @Nullable Object read(Class<?> owner, String name, Class<?> type) {
    try {
      if ((boolean) shouldBeInitialized.invoke(unsafe, owner)) {
        return null;
      }
      jdk.open(owner.getModule(), owner.getPackageName());
      // Reflection would load the types of all the class's fields.
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findStaticVarHandle(owner, name, type)
          .get();
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
