package io.leakchaser.agent;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Removes what other threads have of the agent, and what would keep its loader after a stop. */
final class Traces {
  private Traces() {}

  /** For when no hook reaches the agent any more. */
  static void removeFromAllThreads() throws ReflectiveOperationException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      removeLocals(thread);
      // The JDK's pools, such as its process reapers, copy these from whoever makes them grow.
      if (thread.getContextClassLoader() == Traces.class.getClassLoader()) {
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
        forgetAccessContext(thread);
      }
    }
  }

  /**
   * Does to our entries what a collection and the thread's own clean-up would, but for taking them
   * out of the table, which only that thread may change.
   */
  private static void removeLocals(Thread thread) throws ReflectiveOperationException {
    Field value = field("ThreadLocal$ThreadLocalMap$Entry", "value");
    Object map = field("Thread", "threadLocals").get(thread);
    if (map != null
        && field("ThreadLocal$ThreadLocalMap", "table").get(map) instanceof Reference<?>[] table) {
      for (Reference<?> entry : table) {
        if (entry != null && (isOurs(entry.get()) || isOurs(value.get(entry)))) {
          entry.clear();
          value.set(entry, null);
        }
      }
    }
  }

  private static boolean isOurs(@Nullable Object object) {
    return object != null && object.getClass().getClassLoader() == Traces.class.getClassLoader();
  }

  /** It names the code that made the thread, which only a security manager has a use for. */
  @SuppressWarnings("removal")
  private static void forgetAccessContext(Thread thread) throws ReflectiveOperationException {
    if (Runtime.version().feature() < 24 && System.getSecurityManager() == null) {
      field("Thread", "inheritedAccessControlContext").set(thread, null);
    }
  }

  private static Field field(String className, String name) throws ReflectiveOperationException {
    Field field = Class.forName("java.lang." + className).getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
