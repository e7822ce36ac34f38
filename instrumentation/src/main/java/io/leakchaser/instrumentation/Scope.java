package io.leakchaser.instrumentation;

import io.leakchaser.hook.LeakChaserListener;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Which classes may be rewritten. */
final class Scope {
  static final String BRIDGE = "io/leakchaser/Bridge";
  private static final String API_PACKAGE = "io/leakchaser/";

  private static final @Nullable ClassLoader AGENT_LOADER = Scope.class.getClassLoader();
  private static final ClassLoader PLATFORM_LOADER = ClassLoader.getPlatformClassLoader();

  private static final String[] UNTOUCHED_PREFIXES = {
    Hook.NAME,
    Type.getInternalName(LeakChaserListener.class),
    "java/lang/LeakChaserLibrary",
    "io/leakchaser/agent/Premain",
    "io/leakchaser/agent/AgentLoader",
    "sun/instrument/",
    // The listener is built on these.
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
   * What the JDK calls, links and loads with. Its objects are its own, or are heard where the
   * caller gets them. JDK 17 also spins reflection accessors here, and does not verify them.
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

  static boolean isMachinery(String name) {
    return startsWithAny(name, MACHINERY_PREFIXES);
  }

  static boolean includes(Class<?> type) {
    return !type.isArray()
        && !type.isHidden()
        && includes(type.getClassLoader())
        && includes(Type.getInternalName(type));
  }

  static boolean includes(@Nullable ClassLoader loader) {
    return loader == null || loader != AGENT_LOADER;
  }

  static boolean includes(String name) {
    if (name.startsWith(API_PACKAGE) && name.indexOf('/', API_PACKAGE.length()) < 0) {
      return name.equals(BRIDGE);
    }
    return !startsWithAny(name, UNTOUCHED_PREFIXES)
        && (!startsWithAny(name, MACHINERY_PREFIXES) || hasEditOfItsOwn(name));
  }

  private static boolean hasEditOfItsOwn(String name) {
    return name.equals(AllocatingCall.DIRECT_HANDLE)
        || name.equals(ClassDefinitionEdit.DEFINER)
        || LinkageEdit.links(name);
  }

  static boolean isJdk(Class<?> type) {
    return isJdk(type.getModule(), type.getClassLoader());
  }

  static boolean isJdk(Module module, @Nullable ClassLoader loader) {
    // The JDK's tools, such as the compiler, share the application's loader.
    return loader == null
        || loader == PLATFORM_LOADER
        || (module.getLayer() != null && module.getName().startsWith("jdk."));
  }

  static boolean startsWithAny(String name, String[] prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
