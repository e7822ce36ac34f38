package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NEWARRAY;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/** Finds the methods that have sites, for {@link SiteHooker} to hook. */
final class AllocationEdit implements MethodEdit {
  /** Their objects are the JDK's own machinery, or are heard where the caller gets them. */
  private static final String[] UNHOOKED_PREFIXES = {
    "java/lang/invoke/", "java/lang/StringConcatHelper", "jdk/internal/reflect/"
  };

  private final ClassFile file;
  private final boolean unhooked;

  AllocationEdit(ClassFile file) {
    this.file = file;
    this.unhooked = Scope.startsWithAny(file.name, UNHOOKED_PREFIXES);
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    if (unhooked) {
      return file.name.equals(AllocatingCall.DIRECT_HANDLE)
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
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE -> {
        String name = file.nameAt(offset);
        yield AllocatingCall.mayBeNamed(name)
            && AllocatingCall.of(file.name, file.ownerAt(offset), name, file.descriptorAt(offset))
                != null;
      }
      default -> false;
    };
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new SiteHooker(file, method, next);
  }

  @Override
  public @Nullable String loss(ClassFile.Method method) {
    // What a static initialiser creates counts as shared anyway.
    return method.isStaticInitializer() ? null : "the objects that it creates are not tracked";
  }
}
