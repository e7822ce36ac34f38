package io.leakchaser.instrumentation.bridge;

import static org.objectweb.asm.Opcodes.ASM9;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.MethodEdit;
import org.objectweb.asm.MethodVisitor;

/** Tells the hook that the JVM is about to run the application's shutdown hooks. */
public final class ExitEdit implements MethodEdit {
  public static final String SHUTDOWN_HOOKS = "java/lang/ApplicationShutdownHooks";

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return method.name().equals("runHooks");
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new MethodVisitor(ASM9, next) {
      @Override
      public void visitCode() {
        super.visitCode();
        Hook.EXITING.call(mv);
      }
    };
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "there is no check at exit";
  }
}
