package io.leakchaser.it.programs;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;

/** Reaches into the running agent, whose classes are in a loader of their own. */
final class AgentParts {
  private AgentParts() {}

  static Object listener() throws ReflectiveOperationException {
    return Class.forName("java.lang.LeakChaserHook").getField("listener").get(null);
  }

  /** Follows fields from the agent. */
  static Object at(String... path) throws ReflectiveOperationException {
    Object part = read(listener(), "agent");
    for (String name : path) {
      part = read(part, name);
    }
    return part;
  }

  static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
          method.setAccessible(true);
          return method.invoke(target, arguments);
        }
      }
    }
    throw new NoSuchMethodException(name);
  }

  static List<?> list(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    return (List<?>) call(target, name, arguments);
  }

  private static Object read(Object target, String name) throws ReflectiveOperationException {
    Field field = target.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(target);
  }
}
