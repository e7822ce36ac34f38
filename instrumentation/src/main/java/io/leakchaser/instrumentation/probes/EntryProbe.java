package io.leakchaser.instrumentation.probes;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASM9;

import io.leakchaser.instrumentation.core.Hook;
import org.objectweb.asm.MethodVisitor;

/** Passes {@code this} to the hook as a method begins. */
final class EntryProbe extends MethodVisitor {
  private final Hook hook;

  EntryProbe(Hook hook, MethodVisitor next) {
    super(ASM9, next);
    this.hook = hook;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    super.visitVarInsn(ALOAD, 0);
    hook.call(mv);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(Math.max(maxStack, 1), maxLocals);
  }
}
