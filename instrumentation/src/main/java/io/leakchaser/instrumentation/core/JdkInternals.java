package io.leakchaser.instrumentation.core;

import java.util.Map;
import java.util.Set;

/** The JDK's own linking and reflection classes that some edit needs, by name. */
public final class JdkInternals {
  public static final String DIRECT_HANDLE = "java/lang/invoke/DirectMethodHandle";
  public static final String CLASS_DEFINER = "java/lang/invoke/MethodHandles$Lookup$ClassDefiner";

  private static final Map<String, Set<String>> LINKAGE =
      Map.of(
          "jdk/internal/loader/BuiltinClassLoader",
          Set.of("loadClassOrNull"),
          "java/lang/invoke/MethodHandleNatives",
          Set.of(
              "linkCallSite",
              "linkDynamicConstant",
              "linkMethod",
              "linkMethodHandleConstant",
              "findMethodHandleType"),
          "java/lang/invoke/LambdaForm",
          Set.of("compileToBytecode"),
          "java/lang/invoke/ClassSpecializer$Factory",
          Set.of("loadSpecies"),
          "java/lang/reflect/Method",
          Set.of("acquireMethodAccessor"),
          "java/lang/reflect/Constructor",
          Set.of("acquireConstructorAccessor"),
          "java/lang/reflect/Field",
          Set.of("acquireFieldAccessor", "acquireOverrideFieldAccessor"),
          "jdk/internal/reflect/MethodAccessorGenerator",
          Set.of("generate"));

  private JdkInternals() {}

  /** The methods of a class that load, link or generate something once, for their first caller. */
  public static Set<String> linkageMethodsOf(String className) {
    return LINKAGE.getOrDefault(className, Set.of());
  }

  static boolean isEdited(String className) {
    return className.equals(DIRECT_HANDLE)
        || className.equals(CLASS_DEFINER)
        || LINKAGE.containsKey(className);
  }
}
