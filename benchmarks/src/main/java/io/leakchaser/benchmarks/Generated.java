package io.leakchaser.benchmarks;

import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.T_BYTE;
import static org.objectweb.asm.Opcodes.V17;

import java.util.function.IntFunction;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** The loader of one generated class. */
final class Generated extends ClassLoader {
  static final String PREFIX = "generated.Code";
  private static final String OBJECT = "java/lang/Object";

  private Generated() {}

  /**
   * Code that returns what its sites make: objects, and byte arrays of the given length, in turn.
   */
  static IntFunction<?> define(int number, int sites) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String name = PREFIX + number;
    String[] interfaces = {"java/util/function/IntFunction"};
    writer.visit(V17, ACC_PUBLIC, name.replace('.', '/'), null, OBJECT, interfaces);
    writeConstructor(writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null));
    writeApply(writer.visitMethod(ACC_PUBLIC, "apply", "(I)Ljava/lang/Object;", null, null), sites);
    byte[] bytes = writer.toByteArray();
    try {
      return (IntFunction<?>)
          new Generated().defineClass(name, bytes, 0, bytes.length).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static void writeConstructor(MethodVisitor code) {
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
  }

  private static void writeApply(MethodVisitor code, int sites) {
    code.visitLdcInsn(sites);
    code.visitTypeInsn(ANEWARRAY, OBJECT);
    for (int site = 0; site < sites; site++) {
      code.visitInsn(DUP);
      code.visitLdcInsn(site);
      if (site % 2 == 0) {
        code.visitTypeInsn(NEW, OBJECT);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
      } else {
        code.visitVarInsn(ILOAD, 1);
        code.visitIntInsn(NEWARRAY, T_BYTE);
      }
      code.visitInsn(AASTORE);
    }
    code.visitInsn(ARETURN);
    code.visitMaxs(0, 0);
  }
}
