package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.SWAP;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Plans a call of the hook after each site of one method. */
final class SiteHooker {
  private final Splices splices;
  private final ClassFile file;
  private final ClassFile.Method method;
  private final @Nullable ShortKeys shortKeys;
  private final int methodHash;
  private @Nullable Constructions constructions;
  private int constructorCalls;
  private int sites;

  SiteHooker(Splices splices, @Nullable ShortKeys shortKeys) {
    this.splices = splices;
    this.shortKeys = shortKeys;
    file = splices.file;
    method = splices.method;
    methodHash =
        mix(
            mix(mix(file.name.hashCode()) + method.name().hashCode())
                + method.descriptor().hashCode());
  }

  void plan() {
    int code = method.code();
    int end = code + method.length();
    for (int at = code; at < end; at = Instructions.next(file.reader, code, at)) {
      switch (file.reader.readByte(at)) {
        case NEWARRAY, ANEWARRAY -> hookArray(at);
        case MULTIANEWARRAY -> {
          hook(splices.after(at).add(DUP).push(file.reader.readByte(at + 3)), Hook.ALLOCATED_ROWS);
          hookArray(at);
        }
        case INVOKEDYNAMIC -> hookDynamicCall(at);
        case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE -> hookCall(at);
        default -> {}
      }
    }
  }

  private void hookDynamicCall(int at) {
    String descriptor = file.descriptorAt(at);
    if (descriptor.startsWith("()")) {
      return; // One object serves every call.
    }
    String factory = file.bootstraps().factoryAt(at);
    if (factory.equals("java/lang/invoke/LambdaMetafactory")) {
      hookTop(at, Hook.ALLOCATED);
    } else if (factory.equals("java/lang/invoke/StringConcatFactory")
        && descriptor.endsWith(")Ljava/lang/String;")
        && !isLonePrimitive(at, descriptor)) {
      hookTop(at, Hook.BUILT_STRING);
    }
  }

  /** {@code "" + flag} is String.valueOf, which has its own site and may return a literal. */
  private boolean isLonePrimitive(int at, String descriptor) {
    if (descriptor.charAt(2) != ')') {
      return false;
    }
    Object recipe = file.bootstraps().firstArgumentAt(at);
    return recipe == null || recipe.equals("\1");
  }

  private void hookCall(int at) {
    if (file.nameAt(at).equals("<init>")) {
      hookConstruction(at);
      return;
    }
    AllocatingCall call = AllocatingCall.at(file, at);
    if (call == null) {
      return;
    }
    switch (call) {
      case OBJECT -> hookTop(at, Hook.ALLOCATED);
      case OBJECT_FOR_HANDLE -> hookTop(at, Hook.ALLOCATED_BY_HANDLE);
      case STRING -> hookTop(at, Hook.BUILT_STRING);
      case ARRAY -> hookArray(at);
      case UNTYPED_ARRAY -> {
        Splices.Snippet code = splices.after(at).add(DUP).add(DUP);
        code.call("java/lang/reflect/Array", "getLength", "(Ljava/lang/Object;)I");
        hook(code, Hook.ALLOCATED_ARRAY);
      }
      case RESIZED_ARRAY -> {
        splices.before(at).add(DUP2);
        // Stack: source, length, copy; then copy, source, copy, length
        hook(splices.after(at).add(DUP_X2).add(SWAP), Hook.COPIED_ARRAY);
      }
    }
  }

  private void hookConstruction(int at) {
    if (constructions == null) {
      constructions = new Constructions(file, method);
    }
    Constructions.Result result = constructions.result(constructorCalls++);
    if (result == Constructions.Result.ON_STACK && !splices.frames.hasUnusableStackSlot()) {
      hookTop(at, Hook.ALLOCATED);
    } else if (result != Constructions.Result.IGNORED) {
      duplicateReceiver(splices.before(at), Type.getArgumentTypes(file.descriptorAt(at)));
      hook(splices.after(at), Hook.ALLOCATED);
    }
  }

  /** Right in any code, but long: parks the arguments in new locals to get at the receiver. */
  private void duplicateReceiver(Splices.Snippet code, Type[] arguments) {
    int local = method.maxLocals();
    for (int i = arguments.length - 1; i >= 0; i--) {
      code.access(arguments[i].getOpcode(ISTORE), local);
      local += arguments[i].getSize();
    }
    // Stack: object
    code.add(DUP);
    for (Type argument : arguments) {
      local -= argument.getSize();
      code.access(argument.getOpcode(ILOAD), local);
      if (argument.getSort() >= Type.ARRAY) {
        // The interpreter would keep the argument alive.
        code.add(ACONST_NULL).access(ASTORE, local);
      }
    }
    // Stack: object, object, arguments
  }

  private void hookArray(int at) {
    // Stack: array; then array, array, length
    hook(splices.after(at).add(DUP).add(DUP).add(ARRAYLENGTH), Hook.ALLOCATED_ARRAY);
  }

  private void hookTop(int at, Hook hook) {
    hook(splices.after(at).add(DUP), hook);
  }

  private void hook(Splices.Snippet code, Hook hook) {
    int hash = mix(methodHash + 0x9E3779B9 * ++sites);
    int shortKey = shortKeys == null ? ShortKeys.NONE : shortKeys.next();
    code.push(shortKey == ShortKeys.NONE ? hash : shortKey).call(hook);
  }

  /** The finaliser of MurmurHash3: each bit of the input moves every bit of the result. */
  private static int mix(int value) {
    int hash = (value ^ (value >>> 16)) * 0x85EBCA6B;
    hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
    return hash ^ (hash >>> 16);
  }
}
