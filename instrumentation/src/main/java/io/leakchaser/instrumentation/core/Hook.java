package io.leakchaser.instrumentation.core;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import io.leakchaser.hook.LeakChaserHook;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The methods of {@link LeakChaserHook} that edits call. */
public enum Hook {
  ALLOCATED("allocated", "(Ljava/lang/Object;I)V"),
  ALLOCATED_BY_HANDLE("allocatedByHandle", "(Ljava/lang/Object;I)V"),
  ALLOCATED_ARRAY("allocatedArray", "(Ljava/lang/Object;II)V"),
  ALLOCATED_ROWS("allocatedRows", "(Ljava/lang/Object;II)V"),

  BUILT_STRING("builtString", "(Ljava/lang/String;I)V"),
  CONSTRUCTED("constructed", "(Ljava/lang/Object;)V"),
  THREAD_CREATED("threadCreated", "(Ljava/lang/Thread;)V"),
  CLASS_DEFINED("classDefined", "(Ljava/lang/Class;I)V"),
  ENTER_LINKAGE("enterLinkage", "()V"),
  EXIT_LINKAGE("exitLinkage", "()V"),
  NAME_TRANSACTION("nameTransaction", "(Ljava/lang/String;)V"),
  ENTER_TRANSACTION(
      "enterTransaction", "(Ljava/lang/String;ZLjava/lang/Object;)Ljava/lang/Object;"),
  ENTER_SHARE("enterShare", "()Ljava/lang/Object;"),
  EXIT_REGION("exitRegion", "(Ljava/lang/Object;)V"),
  USED("used", "(Ljava/lang/Object;)V"),
  USED_LAMBDA("usedLambda", "(Ljava/lang/Object;)V"),
  REWRITE_LAMBDA("rewriteLambda", "([B)[B"),
  EXITING("exiting", "()V");

  public static final String NAME = Type.getInternalName(LeakChaserHook.class);

  public final String method;
  public final String descriptor;

  Hook(String method, String descriptor) {
    this.method = method;
    this.descriptor = descriptor;
  }

  public void call(MethodVisitor code) {
    code.visitMethodInsn(INVOKESTATIC, NAME, method, descriptor, false);
  }

  public void addToConstantPool(ClassWriter writer) {
    writer.newMethod(NAME, method, descriptor, false);
  }
}
