package io.leakchaser.instrumentation.allocations;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.SIPUSH;
import static org.objectweb.asm.Opcodes.TOP;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Constructions;
import io.leakchaser.instrumentation.core.Hook;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Calls the hook after each allocation in one method. It adds no branch, so frames stay valid. */
final class SiteHooker extends MethodVisitor {
  private static final int EXTRA_STACK = 4;

  private final ClassFile file;
  private final ClassFile.Method method;
  private final int methodHash;
  private final @Nullable ShortKeys shortKeys;
  private @Nullable Constructions constructions;
  private int constructorCalls;
  private int sites;
  private int extraLocals;
  private boolean stackHasUnusableSlot;

  SiteHooker(
      ClassFile file, ClassFile.Method method, @Nullable ShortKeys shortKeys, MethodVisitor next) {
    super(ASM9, next);
    this.shortKeys = shortKeys;
    this.file = file;
    this.method = method;
    this.methodHash =
        mix(
            mix(mix(file.name.hashCode()) + method.name().hashCode())
                + method.descriptor().hashCode());
  }

  @Override
  public void visitFrame(int type, int localCount, Object[] locals, int stackSize, Object[] stack) {
    for (int i = 0; i < stackSize; i++) {
      // A frame may declare a slot unusable although it holds a copy of the new object.
      stackHasUnusableSlot |= TOP.equals(stack[i]);
    }
    super.visitFrame(type, localCount, locals, stackSize, stack);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    super.visitIntInsn(opcode, operand);
    if (opcode == NEWARRAY) {
      hookArray();
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    super.visitTypeInsn(opcode, type);
    if (opcode == ANEWARRAY) {
      hookArray();
    }
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    super.visitMultiANewArrayInsn(descriptor, dimensions);
    super.visitInsn(DUP);
    super.visitLdcInsn(dimensions);
    hook(Hook.ALLOCATED_ROWS);
    hookArray();
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
    if (descriptor.startsWith("()")) {
      return; // One object serves every call.
    }
    if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
      hookTop(Hook.ALLOCATED);
    } else if (bootstrap.getOwner().equals("java/lang/invoke/StringConcatFactory")
        && descriptor.endsWith(")Ljava/lang/String;")
        && !isLonePrimitive(descriptor, arguments)) {
      hookTop(Hook.BUILT_STRING);
    }
  }

  /** {@code "" + flag} is String.valueOf, which has its own site and may return a literal. */
  private static boolean isLonePrimitive(String descriptor, Object[] recipe) {
    return descriptor.charAt(2) == ')' && (recipe.length == 0 || "\1".equals(recipe[0]));
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (name.equals("<init>")) {
      construct(owner, descriptor);
      return;
    }
    AllocatingCall call = AllocatingCall.of(file.name, owner, name, descriptor);

    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (call != null) {
      hookResult(call);
    }
  }

  private void hookResult(AllocatingCall call) {
    switch (call) {
      case OBJECT -> hookTop(Hook.ALLOCATED);
      case OBJECT_FOR_HANDLE -> hookTop(Hook.ALLOCATED_BY_HANDLE);
      case STRING -> hookTop(Hook.BUILT_STRING);
      case ARRAY -> hookArray();
      case UNTYPED_ARRAY -> {
        super.visitInsn(DUP);
        super.visitInsn(DUP);
        super.visitMethodInsn(
            INVOKESTATIC, "java/lang/reflect/Array", "getLength", "(Ljava/lang/Object;)I", false);
        hook(Hook.ALLOCATED_ARRAY);
      }
    }
  }

  private void construct(String owner, String descriptor) {
    if (constructions == null) {
      constructions = new Constructions(file, method);
    }
    Constructions.Result result = constructions.result(constructorCalls++);
    if (result == Constructions.Result.IGNORED) {
      super.visitMethodInsn(INVOKESPECIAL, owner, "<init>", descriptor, false);
    } else if (result == Constructions.Result.ON_STACK && !stackHasUnusableSlot) {
      super.visitMethodInsn(INVOKESPECIAL, owner, "<init>", descriptor, false);
      hookTop(Hook.ALLOCATED);
    } else {
      duplicateReceiver(Type.getArgumentTypes(descriptor));
      super.visitMethodInsn(INVOKESPECIAL, owner, "<init>", descriptor, false);
      hook(Hook.ALLOCATED);
    }
  }

  /** Parks the arguments in new local variables to reach the object. This works in any code. */
  private void duplicateReceiver(Type[] arguments) {
    // The first new variable is for a region's token.
    int local = method.maxLocals() + 1;
    for (int i = arguments.length - 1; i >= 0; i--) {
      super.visitVarInsn(arguments[i].getOpcode(ISTORE), local);
      local += arguments[i].getSize();
    }
    extraLocals = Math.max(extraLocals, local - method.maxLocals());
    // Stack: object
    super.visitInsn(DUP);
    for (Type argument : arguments) {
      local -= argument.getSize();
      super.visitVarInsn(argument.getOpcode(ILOAD), local);
      if (argument.getSort() >= Type.ARRAY) {
        // The interpreter would keep the argument alive.
        super.visitInsn(ACONST_NULL);
        super.visitVarInsn(ASTORE, local);
      }
    }
    // Stack: object, object, arguments
  }

  private void hookArray() {
    super.visitInsn(DUP);
    super.visitInsn(DUP);
    super.visitInsn(ARRAYLENGTH);
    // Stack: array, array, length
    hook(Hook.ALLOCATED_ARRAY);
  }

  private void hookTop(Hook hook) {
    super.visitInsn(DUP);
    hook(hook);
  }

  private void hook(Hook hook) {
    int hash = mix(methodHash + 0x9E3779B9 * ++sites);
    int shortKey = shortKeys == null ? ShortKeys.NONE : shortKeys.next();
    if (shortKey == ShortKeys.NONE) {
      super.visitLdcInsn(hash);
    } else {
      super.visitIntInsn(SIPUSH, shortKey);
    }
    hook.call(mv);
  }

  /** The finaliser of MurmurHash3: each bit of the input moves every bit of the result. */
  private static int mix(int value) {
    int hash = (value ^ (value >>> 16)) * 0x85EBCA6B;
    hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
    return hash ^ (hash >>> 16);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + EXTRA_STACK, maxLocals + extraLocals);
  }
}
