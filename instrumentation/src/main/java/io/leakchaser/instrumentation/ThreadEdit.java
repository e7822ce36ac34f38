package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.RETURN;

import org.objectweb.asm.MethodVisitor;

/** Shows the hook each new thread. Threads are too few and small for a sample of bytes to find. */
final class ThreadEdit implements MethodEdit.Visited {
  static final String THREAD = "java/lang/Thread";

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return method.isConstructor();
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new MethodVisitor(ASM9, next) {
      /** A constructor that calls another of the class leaves the hook to that one. */
      private boolean delegates;

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        delegates |= opcode == INVOKESPECIAL && owner.equals(THREAD) && name.equals("<init>");
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      }

      @Override
      public void visitInsn(int opcode) {
        if (opcode == RETURN && !delegates) {
          super.visitVarInsn(ALOAD, 0);
          Hook.THREAD_CREATED.call(mv);
        }
        super.visitInsn(opcode);
      }
    };
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "the threads that it makes are not tracked";
  }
}
