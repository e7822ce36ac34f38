package io.leakchaser.agent;

import java.lang.ref.Reference;
import java.lang.reflect.Field;

/** Removes what other threads have of the agent, and what would keep its loader after a stop. */
final class Traces {
  private Traces() {}

  /** Nothing may use the thread-local any more. */
  static void removeFromAllThreads(ThreadLocal<?> local) throws ReflectiveOperationException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      remove(local, thread);
      // The JDK's pools, such as its process reapers, copy these from whoever makes them grow.
      if (thread.getContextClassLoader() == Traces.class.getClassLoader()) {
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
        forgetAccessContext(thread);
      }
    }
  }

  /**
   * Does to the entry what a collection and the thread's own clean-up would, but for taking it out
   * of the table, which only that thread may change.
   */
  private static void remove(ThreadLocal<?> local, Thread thread)
      throws ReflectiveOperationException {
    Object map = field("Thread", "threadLocals").get(thread);
    if (map != null
        && field("ThreadLocal$ThreadLocalMap", "table").get(map) instanceof Reference<?>[] table) {
      for (Reference<?> entry : table) {
        if (entry != null && entry.get() == local) {
          entry.clear();
          field("ThreadLocal$ThreadLocalMap$Entry", "value").set(entry, null);
        }
      }
    }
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
