package io.leakchaser.agent.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The few internals of the JDK that the agent uses. They are opened to its own loader alone. */
public final class JdkAccess {
  /** The JDK's own shutdown steps, the last of which deletes files, are 0 to 2. */
  private static final int LAST_SHUTDOWN_SLOT = 9;

  private final Instrumentation instrumentation;

  public JdkAccess(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
    open(Object.class.getModule(), "java.lang");
  }

  /** Does nothing if an earlier start has defined it. */
  public void defineHook() throws IOException, IllegalAccessException {
    MethodHandles.Lookup javaLang =
        MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup());
    for (String name : List.of("java.lang.LeakChaserListener", "java.lang.LeakChaserHook")) {
      if (Class.forName(Object.class.getModule(), name) == null) {
        try (InputStream in =
            JdkAccess.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
          javaLang.defineClass(Objects.requireNonNull(in, name).readAllBytes());
        }
      }
    }
  }

  /** Runs something after all shutdown hooks and File.deleteOnExit. */
  public void runLastAtExit(Runnable last) throws ReflectiveOperationException {
    Method add =
        Class.forName("java.lang.Shutdown")
            .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
    add.setAccessible(true);
    add.invoke(null, LAST_SHUTDOWN_SLOT, true, last);
  }

  /** Runs what jcmd would. The usual way, the platform MBean server, would start JMX. */
  void diagnosticCommand(String command) throws ReflectiveOperationException {
    Class<?> commands = Class.forName("com.sun.management.internal.DiagnosticCommandImpl");
    open(commands.getModule(), commands.getPackageName());
    Method instance = commands.getDeclaredMethod("getDiagnosticCommandMBean");
    Method execute = commands.getDeclaredMethod("executeDiagnosticCommand", String.class);
    instance.setAccessible(true);
    execute.setAccessible(true);
    execute.invoke(instance.invoke(null), command);
  }

  private void open(Module module, String packageName) {
    Map<String, Set<Module>> opens = Map.of(packageName, Set.of(JdkAccess.class.getModule()));
    instrumentation.redefineModule(module, Set.of(), Map.of(), opens, Set.of(), Map.of());
  }
}
