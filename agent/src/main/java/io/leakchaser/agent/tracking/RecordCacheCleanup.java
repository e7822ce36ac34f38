package io.leakchaser.agent.tracking;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * JDK 17 caches the types of the last record whose equals, hashCode or toString it linked. If that
 * record is the agent's, the cache keeps the agent from being unloaded after a stop.
 */
public final class RecordCacheCleanup {
  private RecordCacheCleanup() {}

  /** Links the three methods once more, as if String were a record with one component. */
  public static void replaceOurTypes() throws ReflectiveOperationException {
    if (Runtime.version().feature() > 17) {
      return;
    }
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    MethodHandle getter =
        lookup.findVirtual(String.class, "trim", MethodType.methodType(String.class));
    for (String method : List.of("equals", "hashCode", "toString")) {
      try {
        ObjectMethods.bootstrap(lookup, method, MethodHandle.class, String.class, "trim", getter);
      } catch (Throwable e) {
        throw new ReflectiveOperationException(e);
      }
    }
  }
}
