package io.leakchaser.offheap.rewriting;

import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.F_SAME1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LONG;
import static org.objectweb.asm.Opcodes.LRETURN;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.RETURN;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Offers each allocation and free of Unsafe to the hook first, and connects the API's guard call.
 */
public final class UnsafeTransformer implements ClassFileTransformer {
  public static final String UNSAFE = "jdk.internal.misc.Unsafe";
  public static final String GUARD_BRIDGE = "io.leakchaser.GuardBridge";

  private final String unsafe = UNSAFE.replace('.', '/');
  private final String bridge = GUARD_BRIDGE.replace('.', '/');

  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  private record Rewritten(byte[] from, byte[] to) {}

  /** Once a block has guards, a later retransformation must not lose the edit to a full heap. */
  private volatile @Nullable Rewritten last;

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (loader == null && unsafe.equals(name)) {
      Rewritten known = last;
      if (known == null || !Arrays.equals(known.from, bytes)) {
        known = new Rewritten(bytes, rewrite(bytes));
        last = known;
      }
      return known.to;
    }
    return bridge.equals(name) ? rewrite(bytes) : null;
  }

  /** The JVM swallows a transformer's exceptions, so its caller has to ask. */
  public boolean hasRewrittenUnsafe() {
    return last != null;
  }

  private static byte[] rewrite(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
            return switch (name.concat(descriptor)) {
              case "allocateMemory(J)J" -> new Offer(next, NativeHook.ALLOCATE);
              case "reallocateMemory(JJ)J" -> new Offer(next, NativeHook.REALLOCATE);
              case "freeMemory(J)V" -> new Offer(next, NativeHook.FREE);
              case "checkGuards()Ljava/util/Map;" -> new Offer(next, NativeHook.CHECK_GUARDS);
              default -> next;
            };
          }
        },
        0);
    return writer.toByteArray();
  }

  /** Returns early if the hook has done the work. */
  private static final class Offer extends MethodVisitor {
    private final NativeHook hook;

    Offer(MethodVisitor next, NativeHook hook) {
      super(ASM9, next);
      this.hook = hook;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      Label declined = new Label();
      if (hook == NativeHook.CHECK_GUARDS) {
        hook.call(this);
        visitInsn(ARETURN);
        resume(declined);
      } else if (hook == NativeHook.FREE) {
        visitVarInsn(LLOAD, 1);
        hook.call(this);
        visitJumpInsn(IFEQ, declined);
        visitInsn(RETURN);
        resume(declined);
      } else {
        offerAllocation(declined);
      }
    }

    private void offerAllocation(Label declined) {
      visitVarInsn(LLOAD, 1);
      if (hook == NativeHook.REALLOCATE) {
        visitVarInsn(LLOAD, 3);
      }
      hook.call(this);
      // Stack: address
      visitInsn(DUP2);
      visitInsn(LCONST_0);
      visitInsn(LCMP);
      visitJumpInsn(IFEQ, declined);
      visitInsn(LRETURN);
      visitLabel(declined);
      visitFrame(F_SAME1, 0, null, 1, new Object[] {LONG});
      visitInsn(POP2);
    }

    private void resume(Label declined) {
      visitLabel(declined);
      visitFrame(F_SAME, 0, null, 0, null);
      // The real body may begin with a frame of its own.
      visitInsn(NOP);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(Math.max(stack, 6), locals);
    }
  }
}
