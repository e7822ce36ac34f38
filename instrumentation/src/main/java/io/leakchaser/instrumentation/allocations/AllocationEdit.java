package io.leakchaser.instrumentation.allocations;

import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NEWARRAY;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Instructions;
import io.leakchaser.instrumentation.core.JdkInternals;
import io.leakchaser.instrumentation.core.MethodEdit;
import io.leakchaser.instrumentation.core.Scope;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/** Finds the methods that have sites, for {@link SiteHooker} to hook. */
public final class AllocationEdit implements MethodEdit {
  /** The strings that this class makes are reported by a hook in its callers. */
  private static final String CONCATENATION = "java/lang/StringConcatHelper";

  private final ClassFile file;
  private final @Nullable ShortKeys shortKeys;
  private final boolean unhooked;

  /** With no short keys, a site gets the same key each time that its class is rewritten. */
  public AllocationEdit(ClassFile file, @Nullable ShortKeys shortKeys) {
    this.file = file;
    this.shortKeys = shortKeys;
    this.unhooked = Scope.isMachinery(file.name) || file.name.startsWith(CONCATENATION);
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    if (unhooked) {
      return file.name.equals(JdkInternals.DIRECT_HANDLE)
          && method.name().equals("allocateInstance");
    }
    if (file.jdk
        && (method.isStaticInitializer()
            || AllocatingCall.isHookedAtCallers(file.name, method.name()))) {
      return false;
    }
    int code = method.code();
    int end = code + method.length();
    for (int offset = code; offset < end; offset = Instructions.next(file.reader, code, offset)) {
      int opcode = file.reader.readByte(offset);
      if (opcode >= INVOKEVIRTUAL && mayAllocate(opcode, offset)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayAllocate(int opcode, int offset) {
    return switch (opcode) {
      case NEW, NEWARRAY, ANEWARRAY, MULTIANEWARRAY -> true;
      case INVOKEDYNAMIC -> !file.descriptorAt(offset).startsWith("()");
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE ->
          AllocatingCall.at(file, offset) != null;
      default -> false;
    };
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new SiteHooker(file, method, shortKeys, next);
  }

  @Override
  public @Nullable String loss(ClassFile.Method method) {
    // What a static initialiser creates counts as shared anyway.
    return method.isStaticInitializer() ? null : "the objects that it creates are not tracked";
  }
}
