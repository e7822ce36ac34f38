package io.leakchaser.instrumentation.allocations;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.RETURN;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.MethodEdit;
import org.objectweb.asm.MethodVisitor;

/** Passes each new instance of one class to the hook, whichever method creates it. */
public final class ConstructorEdit implements MethodEdit {
  private final String className;
  private final Hook hook;

  public ConstructorEdit(ClassFile file, Hook hook) {
    this.className = file.name;
    this.hook = hook;
  }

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
        delegates |= opcode == INVOKESPECIAL && owner.equals(className) && name.equals("<init>");
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      }

      @Override
      public void visitInsn(int opcode) {
        if (opcode == RETURN && !delegates) {
          super.visitVarInsn(ALOAD, 0);
          hook.call(mv);
        }
        super.visitInsn(opcode);
      }

      @Override
      public void visitMaxs(int maxStack, int maxLocals) {
        super.visitMaxs(maxStack + 1, maxLocals);
      }
    };
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "the objects that it initialises may go unseen";
  }
}
