package io.leakchaser.offheap.rewriting;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;

import io.leakchaser.instrumentation.core.Monitor;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Reports the handles that pass through calls of the methods that acquire and release them. It
 * edits the callers, since wrapping a native method would add a method to a loaded class.
 */
final class HandleEdit {
  private final Map<String, Map<String, Member>> handling;
  private final Monitor monitor;

  HandleEdit(Map<String, Map<String, Member>> handling, Monitor monitor) {
    this.handling = handling;
    this.monitor = monitor;
  }

  /** A quick look, which spares most classes from being parsed. */
  boolean mayApplyTo(byte[] bytes) {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    for (String owner : handling.keySet()) {
      byte[] encoded = owner.getBytes(StandardCharsets.UTF_8);
      if (text.contains(new String(encoded, StandardCharsets.ISO_8859_1))) {
        return true;
      }
    }
    return false;
  }

  byte[] rewrite(byte[] bytes) {
    ClassOutline caller = new ClassOutline(bytes);
    ClassWriter writer = new ClassWriter(caller.reader, 0);
    caller.reader.accept(
        new ClassVisitor(ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            Member method = Objects.requireNonNull(caller.method(name.concat(descriptor)));
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
            return new Calls(next, caller.name, method.maxLocals);
          }
        },
        0);
    return writer.toByteArray();
  }

  private @Nullable Member find(String owner, String name, String descriptor) {
    Map<String, Member> methods = handling.get(owner);
    return methods == null ? null : methods.get(name.concat(descriptor));
  }

  private final class Calls extends MethodVisitor {
    private final String caller;
    private final int firstFree;
    private int moreLocals;
    private int moreStack;

    Calls(MethodVisitor next, String caller, int firstFree) {
      super(ASM9, next);
      this.caller = caller;
      this.firstFree = firstFree;
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean face) {
      Member callee = find(owner, name, type);
      if (callee != null && callee.released != Member.NO_ARGUMENT) {
        reportRelease(Type.getArgumentTypes(type), callee.released);
      }
      super.visitMethodInsn(opcode, owner, name, type, face);
      if (callee != null && callee.acquires) {
        moreStack = 3;
        visitInsn(DUP2);
        visitLdcInsn(ClassOutline.dotted(owner).concat(".").concat(name));
        NativeHook.ACQUIRED.call(mv);
      }
    }

    /** Before the call: after it, another thread may already have been given the same handle. */
    private void reportRelease(Type[] arguments, int released) {
      moreStack = 3;
      int local = firstFree;
      for (int i = arguments.length - 1; i > released; i--) {
        visitVarInsn(arguments[i].getOpcode(ISTORE), local);
        local += arguments[i].getSize();
      }
      moreLocals = Math.max(moreLocals, local - firstFree);
      // Stack: earlier arguments, handle
      visitInsn(DUP2);
      NativeHook.RELEASING.call(mv);
      for (int i = released + 1; i < arguments.length; i++) {
        local -= arguments[i].getSize();
        visitVarInsn(arguments[i].getOpcode(ILOAD), local);
      }
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String type, Handle linker, Object... more) {
      for (Object argument : more) {
        if (argument instanceof Handle to
            && find(to.getOwner(), to.getName(), to.getDesc()) != null) {
          monitor.warn(
              "handle-unseen",
              ClassOutline.dotted(caller)
                  + " reaches "
                  + ClassOutline.dotted(to.getOwner())
                  + "."
                  + to.getName()
                  + " through a method reference, so the handles that pass there go unseen.");
        }
      }
      super.visitInvokeDynamicInsn(name, type, linker, more);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + moreStack, locals + moreLocals);
    }
  }
}
