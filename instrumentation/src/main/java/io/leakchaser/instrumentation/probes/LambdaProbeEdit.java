package io.leakchaser.instrumentation.probes;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ASM9;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.MethodEdit;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;

/** Makes a lambda report its calls. A lambda's class cannot be rewritten later, so all get this. */
public final class LambdaProbeEdit implements MethodEdit {
  /** Follows the name of the class that a lambda is written in. */
  public static final String NAME_INFIX = "$$Lambda";

  /** A lambda that captures nothing has one instance, which cannot pile up. */
  public static boolean isWantedIn(ClassFile file) {
    for (ClassFile.Method method : file.methods) {
      if (method.isConstructor()) {
        return !file.jdk && !method.descriptor().equals("()V");
      }
    }
    return false;
  }

  /** Marks the class by a flag on its private constructor, which changes nothing else. */
  public static ClassVisitor mark(ClassVisitor next) {
    return new ClassVisitor(ASM9, next) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        int marked = name.equals("<init>") ? access | ACC_SYNTHETIC : access;
        return super.visitMethod(marked, name, descriptor, signature, exceptions);
      }
    };
  }

  static boolean isMarked(Class<?> type) {
    if (!type.isHidden() || !type.getName().contains(NAME_INFIX)) {
      return false;
    }
    var constructors = type.getDeclaredConstructors();
    return constructors.length == 1 && constructors[0].isSynthetic();
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return method.is(ACC_PUBLIC) && !method.is(ACC_STATIC) && !method.isConstructor();
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new EntryProbe(Hook.USED_LAMBDA, next);
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "calls of it go unseen";
  }
}
