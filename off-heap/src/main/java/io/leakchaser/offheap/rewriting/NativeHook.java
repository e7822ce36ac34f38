package io.leakchaser.offheap.rewriting;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import io.leakchaser.hook.LeakChaserNativeHook;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The methods of {@link LeakChaserNativeHook} that edits call. */
enum NativeHook {
  ALLOCATE("allocateMemory", "(J)J"),
  REALLOCATE("reallocateMemory", "(JJ)J"),
  FREE("freeMemory", "(J)Z"),
  ACQUIRED("acquiredHandle", "(JLjava/lang/String;)V"),
  RELEASING("releasingHandle", "(J)V"),
  CALL_PEER(
      "callPeer", "(Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/Object;"),
  CHECK_GUARDS("checkGuards", "()Ljava/util/Map;");

  private static final String NAME = Type.getInternalName(LeakChaserNativeHook.class);

  private final String method;
  private final String descriptor;

  NativeHook(String method, String descriptor) {
    this.method = method;
    this.descriptor = descriptor;
  }

  void call(MethodVisitor code) {
    code.visitMethodInsn(INVOKESTATIC, NAME, method, descriptor, false);
  }
}
