package io.leakchaser.agent.options;

import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads the JVM's own arguments. The public way, an MXBean, is slow to set up and may be absent.
 */
public final class JvmArguments {
  private static final String PACKAGE = "jdk.internal.misc";

  private JvmArguments() {}

  /** Returns none unless a property is one of our options, as they matter only then. */
  public static List<String> read(Instrumentation instrumentation)
      throws ReflectiveOperationException {
    if (!hasOurProperties()) {
      return List.of();
    }
    Map<String, Set<Module>> exports = Map.of(PACKAGE, Set.of(JvmArguments.class.getModule()));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), exports, Map.of(), Set.of(), Map.of());
    Object arguments = Class.forName(PACKAGE + ".VM").getMethod("getRuntimeArguments").invoke(null);
    return arguments == null ? List.of() : List.of((String[]) arguments);
  }

  private static boolean hasOurProperties() {
    for (String key : System.getProperties().stringPropertyNames()) {
      if (Settings.isOurs(key)) {
        return true;
      }
    }
    return false;
  }
}
