package io.leakchaser.instrumentation.core;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.F_FULL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.RETURN;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Puts a method's body between two pieces of code, as try and finally would. */
public abstract class TryFinallyVisitor extends MethodVisitor {
  private final boolean hasFrames;
  private final Label start = new Label();

  protected TryFinallyVisitor(ClassFile file, MethodVisitor next) {
    super(ASM9, next);
    this.hasFrames = file.hasFrames();
  }

  /** May use three slots of the stack. */
  protected abstract void open();

  /** May use one slot of the stack. */
  protected abstract void close();

  /** The locals that {@link #close} needs, as in a frame. */
  protected Object[] locals() {
    return new Object[0];
  }

  @Override
  public void visitCode() {
    super.visitCode();
    open();
    super.visitLabel(start);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= IRETURN && opcode <= RETURN) {
      close();
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    Label handler = new Label();
    // Declared last, so that the method's own handlers come first.
    super.visitTryCatchBlock(start, handler, handler, null);
    super.visitLabel(handler);
    Object[] locals = locals();
    if (hasFrames) {
      super.visitFrame(F_FULL, locals.length, locals, 1, new Object[] {"java/lang/Throwable"});
    }
    close();
    super.visitInsn(ATHROW);
    super.visitMaxs(Math.max(maxStack + 1, 3), Math.max(maxLocals, locals.length));
  }
}
