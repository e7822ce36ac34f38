package io.leakchaser.agent.tracking;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** After a stop, removes the threads' references to the agent, so that it can be unloaded. */
public final class ThreadCleanup {
  private ThreadCleanup() {}

  /** For when no hook reaches the agent any more. */
  public static void removeFromAllThreads() throws ReflectiveOperationException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      removeLocals(thread);
      // The JDK's pools, such as its process reapers, copy these from whoever makes them grow.
      if (thread.getContextClassLoader() == ThreadCleanup.class.getClassLoader()) {
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
        forgetAccessContext(thread);
      }
    }
  }

  /**
   * Clears the key and value of our thread-local entries. The entries stay in the table, since only
   * its own thread may change that.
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
    return object != null
        && object.getClass().getClassLoader() == ThreadCleanup.class.getClassLoader();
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
