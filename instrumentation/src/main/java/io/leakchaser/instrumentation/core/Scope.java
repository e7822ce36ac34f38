package io.leakchaser.instrumentation.core;

import io.leakchaser.hook.LeakChaserListener;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Which classes may be rewritten. */
public final class Scope {
  public static final String BRIDGE = "io/leakchaser/Bridge";
  private static final String API_PACKAGE = "io/leakchaser/";

  private static final @Nullable ClassLoader AGENT_LOADER = Scope.class.getClassLoader();
  private static final ClassLoader PLATFORM_LOADER = ClassLoader.getPlatformClassLoader();

  private static final String[] UNTOUCHED_PREFIXES = {
    Hook.NAME,
    Type.getInternalName(LeakChaserListener.class),
    "java/lang/LeakChaserLibrary",
    "io/leakchaser/agent/Premain",
    "io/leakchaser/agent/AgentLoader",
    "io/leakchaser/shaded/",
    "sun/instrument/",
    // The hook's listener uses these classes, so a hook in them would call itself.
    "java/lang/ThreadLocal",
    "java/lang/ref/",
    // These run while a virtual thread is half mounted.
    "java/lang/VirtualThread",
    "java/util/concurrent/ForkJoinPool",
    "java/util/concurrent/ForkJoinWorkerThread",
    "jdk/internal/misc/CarrierThread",
    "jdk/internal/vm/Continuation",
    "jdk/internal/vm/StackChunk",
  };

  /**
   * The JDK's code for reflection, linking and loading. What it creates is either its own, or is
   * reported where the caller receives it. JDK 17 also generates unverified accessors here.
   */
  private static final String[] MACHINERY_PREFIXES = {
    "java/lang/invoke/",
    "sun/invoke/",
    "jdk/internal/reflect/",
    "jdk/internal/org/objectweb/asm/",
    "jdk/internal/jimage/",
    "jdk/internal/module/"
  };

  private Scope() {}

  public static boolean isMachinery(String name) {
    return startsWithAny(name, MACHINERY_PREFIXES);
  }

  public static boolean includes(Class<?> type) {
    return !type.isArray()
        && !type.isHidden()
        && includes(type.getClassLoader())
        && includes(Type.getInternalName(type));
  }

  public static boolean includes(@Nullable ClassLoader loader) {
    return loader == null || loader != AGENT_LOADER;
  }

  public static boolean includes(String name) {
    if (name.startsWith(API_PACKAGE) && name.indexOf('/', API_PACKAGE.length()) < 0) {
      return name.equals(BRIDGE);
    }
    return !startsWithAny(name, UNTOUCHED_PREFIXES)
        && (!startsWithAny(name, MACHINERY_PREFIXES) || JdkInternals.isEdited(name));
  }

  public static boolean isJdk(Class<?> type) {
    return isJdk(type.getModule(), type.getClassLoader());
  }

  public static boolean isJdk(Module module, @Nullable ClassLoader loader) {
    // The JDK's tools, such as the compiler, share the application's loader.
    return loader == null
        || loader == PLATFORM_LOADER
        || (module.getLayer() != null && module.getName().startsWith("jdk."));
  }

  public static boolean startsWithAny(String name, String[] prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
