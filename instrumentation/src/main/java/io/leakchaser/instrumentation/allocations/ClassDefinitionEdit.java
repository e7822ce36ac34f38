package io.leakchaser.instrumentation.allocations;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.JdkInternals;
import io.leakchaser.instrumentation.core.MethodEdit;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Passes each class that is defined to the hook. The bytes of a hidden class are passed first, to
 * be rewritten.
 */
public final class ClassDefinitionEdit implements MethodEdit {
  private static final String CLASS_LOADER = "java/lang/ClassLoader";

  /** How the method that defines hidden classes ends: with their flags and their class data. */
  private static final String WITH_FLAGS = "ILjava/lang/Object;)Ljava/lang/Class;";

  private final boolean definesClasses;

  public ClassDefinitionEdit(ClassFile file) {
    definesClasses = definesClasses(file.name);
  }

  public static boolean definesClasses(String className) {
    // JavaLangAccess is implemented by an anonymous class in System.
    return className.equals(CLASS_LOADER)
        || className.equals(JdkInternals.CLASS_DEFINER)
        || className.startsWith("java/lang/System$");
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
        if (opcode == GETFIELD
            && owner.equals(JdkInternals.CLASS_DEFINER)
            && descriptor.equals("[B")
            && !readBytes) {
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
          if (method.descriptor().endsWith(WITH_FLAGS)) {
            int arguments = Type.getArgumentsAndReturnSizes(method.descriptor()) >> 2;
            super.visitVarInsn(ILOAD, arguments - 2);
          } else {
            super.visitInsn(ICONST_0);
          }
          // Stack: class, class, flags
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
