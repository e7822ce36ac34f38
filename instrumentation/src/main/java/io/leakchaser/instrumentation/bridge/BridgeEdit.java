package io.leakchaser.instrumentation.bridge;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.MethodEdit;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Connects a copy of the API to the agent: each method of its Bridge calls the hook's method of the
 * same name.
 */
public final class BridgeEdit implements MethodEdit {
  private final Set<String> hookMethods = new HashSet<>();

  public BridgeEdit() {
    for (var method : LeakChaserHook.class.getDeclaredMethods()) {
      if (Modifier.isPublic(method.getModifiers())) {
        hookMethods.add(method.getName() + Type.getMethodDescriptor(method));
      }
    }
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return method.is(ACC_STATIC) && hookMethods.contains(method.name() + method.descriptor());
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    // This visitor has no delegate, so the old body is dropped.
    return new MethodVisitor(ASM9) {
      @Override
      public void visitEnd() {
        next.visitCode();
        int local = 0;
        for (Type argument : Type.getArgumentTypes(method.descriptor())) {
          next.visitVarInsn(argument.getOpcode(ILOAD), local);
          local += argument.getSize();
        }
        next.visitMethodInsn(INVOKESTATIC, Hook.NAME, method.name(), method.descriptor(), false);
        next.visitInsn(Type.getReturnType(method.descriptor()).getOpcode(IRETURN));
        next.visitMaxs(Math.max(local, 2), local);
        next.visitEnd();
      }
    };
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "it does not reach the agent";
  }
}
