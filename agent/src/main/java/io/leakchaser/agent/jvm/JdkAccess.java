package io.leakchaser.agent.jvm;

import io.leakchaser.tracker.walk.RawAccess;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The few internals of the JDK that the agent uses. They are opened to its own loader alone. */
public final class JdkAccess {
  /** The JDK's own shutdown steps, the last of which deletes files, are 0 to 2. */
  private static final int LAST_SHUTDOWN_SLOT = 9;

  private static final List<String> HOOK_CLASSES =
      List.of(
          "java.lang.LeakChaserLibrary",
          "java.lang.LeakChaserListener",
          "java.lang.LeakChaserHook");

  private final Instrumentation instrumentation;

  public JdkAccess(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
    open(Object.class.getModule(), "java.lang");
    open(Object.class.getModule(), "java.lang.ref");
  }

  public void defineHook() throws IOException, ReflectiveOperationException {
    for (String name : HOOK_CLASSES) {
      defineInJavaBase(name);
    }
  }

  /** Does nothing if an earlier start has defined it. */
  public void defineInJavaBase(String name) throws IOException, ReflectiveOperationException {
    // A lookup would start the JDK's method handles, which takes longer.
    Method define =
        ClassLoader.class.getDeclaredMethod(
            "defineClass1",
            ClassLoader.class,
            String.class,
            byte[].class,
            int.class,
            int.class,
            ProtectionDomain.class,
            String.class);
    define.setAccessible(true);
    if (Class.forName(Object.class.getModule(), name) == null) {
      try (InputStream in =
          JdkAccess.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
        byte[] bytes = Objects.requireNonNull(in, name).readAllBytes();
        define.invoke(null, null, name, bytes, 0, bytes.length, null, null);
      }
    }
  }

  /** Has the JVM end with this code, after all shutdown hooks and File.deleteOnExit. */
  public void setExitCode(int code) throws ReflectiveOperationException {
    Runnable last = () -> Runtime.getRuntime().halt(code);
    Method add =
        Class.forName("java.lang.Shutdown")
            .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
    add.setAccessible(true);
    add.invoke(null, LAST_SHUTDOWN_SLOT, true, last);
  }

  /**
   * Runs what jcmd would. The usual way, through a management bean, would load a hundred classes.
   */
  String diagnosticCommand(String command) throws ReflectiveOperationException {
    Class<?> commands = Class.forName("com.sun.management.internal.DiagnosticCommandImpl");
    open(commands.getModule(), commands.getPackageName());
    open(Object.class.getModule(), "jdk.internal.misc");
    Method load = Runtime.class.getDeclaredMethod("loadLibrary0", Class.class, String.class);
    Method execute = commands.getDeclaredMethod("executeDiagnosticCommand", String.class);
    load.setAccessible(true);
    execute.setAccessible(true);
    load.invoke(Runtime.getRuntime(), commands, "management_ext");
    // Its constructor would switch notifications on.
    return (String) execute.invoke(RawAccess.withoutConstructor(commands), command);
  }

  public void open(Module module, String packageName) {
    Map<String, Set<Module>> opens = Map.of(packageName, Set.of(JdkAccess.class.getModule()));
    instrumentation.redefineModule(module, Set.of(), Map.of(), opens, Set.of(), Map.of());
  }
}
