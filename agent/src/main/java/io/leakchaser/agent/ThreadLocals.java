package io.leakchaser.agent;

import java.lang.ref.Reference;
import java.lang.reflect.Field;

/** Removes a thread-local from other threads, where its values would keep the agent's loader. */
final class ThreadLocals {
  private ThreadLocals() {}

  /**
   * Does to each entry what a collection and the thread's own clean-up would, but for taking it out
   * of the table, which only that thread may change. Nothing may use the thread-local any more.
   */
  static void removeEverywhere(ThreadLocal<?> local) throws ReflectiveOperationException {
    Field map = field("java.lang.Thread", "threadLocals");
    Field table = field("java.lang.ThreadLocal$ThreadLocalMap", "table");
    Field value = field("java.lang.ThreadLocal$ThreadLocalMap$Entry", "value");
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      Object locals = map.get(thread);
      if (locals != null && table.get(locals) instanceof Reference<?>[] entries) {
        for (Reference<?> entry : entries) {
          if (entry != null && entry.get() == local) {
            entry.clear();
            value.set(entry, null);
          }
        }
      }
    }
  }

  private static Field field(String className, String name) throws ReflectiveOperationException {
    Field field = Class.forName(className).getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
