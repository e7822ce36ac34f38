package io.leakchaser.instrumentation;

import java.util.Map;
import java.util.Set;
import org.objectweb.asm.MethodVisitor;

/** Tells the hook when linkage begins and ends. */
final class LinkageEdit implements MethodEdit {

  /** Where the JDK loads, links or spins something once, on behalf of whoever comes first. */
  private static final Map<String, Set<String>> JDK_LINKAGE =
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

  private final ClassFile file;
  private final Set<String> linkage;

  LinkageEdit(ClassFile file) {
    this.file = file;
    this.linkage = JDK_LINKAGE.getOrDefault(file.name, Set.of());
  }

  static boolean links(String className) {
    return JDK_LINKAGE.containsKey(className);
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return method.isStaticInitializer()
        || method.name().equals("loadClass")
        || linkage.contains(method.name());
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new Bracket(file, next) {
      @Override
      void open() {
        Hook.ENTER_LINKAGE.call(mv);
      }

      @Override
      void close() {
        Hook.EXIT_LINKAGE.call(mv);
      }
    };
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "the objects that its callees create do not count as shared";
  }
}
