package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.Instructions;
import io.leakchaser.instrumentation.core.MethodEdit;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/** Names each transaction opened through the API, which spares the agent a walk of the stack. */
public final class TransactionNameEdit implements MethodEdit {
  public static final String API = "io/leakchaser/LeakChaser";
  private static final String LAMBDA = "lambda$";

  private final ClassFile file;

  public TransactionNameEdit(ClassFile file) {
    this.file = file;
  }

  /**
   * As in {@code com.acme.Api#handle}. A lambda's body goes by the method that it is written in.
   */
  static String transactionName(String owner, String method) {
    String written = method;
    if (method.startsWith(LAMBDA) && method.lastIndexOf('$') > LAMBDA.length()) {
      written = method.substring(LAMBDA.length(), method.indexOf('$', LAMBDA.length() + 1));
    } else if (method.indexOf("$lambda") > 0) {
      written = method.substring(0, method.indexOf("$lambda")); // Kotlin
    }
    return owner.replace('/', '.') + "#" + written;
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    int code = method.code();
    int end = code + method.length();
    for (int offset = code; offset < end; offset = Instructions.next(file.reader, code, offset)) {
      if (file.reader.readByte(offset) == INVOKESTATIC
          && opensTransaction(file.ownerAt(offset), file.nameAt(offset))) {
        return true;
      }
    }
    return false;
  }

  private static boolean opensTransaction(String owner, String name) {
    return owner.equals(API) && name.equals("transaction");
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new MethodVisitor(ASM9, next) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (opensTransaction(owner, name)) {
          super.visitLdcInsn(transactionName(file.name, method.name()));
          Hook.NAME_TRANSACTION.call(mv);
        }
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      }

      @Override
      public void visitMaxs(int maxStack, int maxLocals) {
        super.visitMaxs(maxStack + 1, maxLocals);
      }
    };
  }

  @Override
  public @Nullable String loss(ClassFile.Method method) {
    return null; // The listener finds the name on the stack.
  }
}
