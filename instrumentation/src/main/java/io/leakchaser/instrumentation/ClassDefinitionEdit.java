package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import org.objectweb.asm.MethodVisitor;

/** Shows the hook each class that is defined, and the bytes of each hidden class before that. */
final class ClassDefinitionEdit implements MethodEdit.Visited {
  private static final String CLASS_LOADER = "java/lang/ClassLoader";
  static final String DEFINER = "java/lang/invoke/MethodHandles$Lookup$ClassDefiner";

  private final boolean definesClasses;

  ClassDefinitionEdit(ClassFile file) {
    // JavaLangAccess is implemented by an anonymous class in System.
    definesClasses =
        file.name.equals(CLASS_LOADER)
            || file.name.equals(DEFINER)
            || file.name.startsWith("java/lang/System$");
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return definesClasses && method.name().equals("defineClass");
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new MethodVisitor(ASM9, next) {
      /** Later reads of the bytes are only for the JDK's debugging dumps. */
      private boolean readBytes;

      @Override
      public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        super.visitFieldInsn(opcode, owner, name, descriptor);
        if (opcode == GETFIELD && owner.equals(DEFINER) && descriptor.equals("[B") && !readBytes) {
          readBytes = true;
          Hook.REWRITE_LAMBDA.call(mv);
        }
      }

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (opcode == INVOKESTATIC
            && owner.equals(CLASS_LOADER)
            && name.startsWith("defineClass")
            && descriptor.endsWith(")Ljava/lang/Class;")) {
          // The call's arguments have left room on the stack.
          super.visitInsn(DUP);
          Hook.CLASS_DEFINED.call(mv);
        }
      }
    };
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "the classes that it defines are not tracked";
  }
}
