package io.leakchaser.instrumentation.probes;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP2_X1;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Constructions;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.Instructions;
import io.leakchaser.instrumentation.core.MethodEdit;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Puts use probes into one class: at the entry of its methods, and at its field accesses. */
final class ProbeEdit implements MethodEdit {
  private final ClassFile file;
  private final Set<String> probed;

  ProbeEdit(ClassFile file, Set<String> probed) {
    this.file = file;
    this.probed = probed;
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    if (probesEntry(method)) {
      return true;
    }
    int code = method.code();
    int end = code + method.length();
    for (int offset = code; offset < end; offset = Instructions.next(file.reader, code, offset)) {
      int opcode = file.reader.readByte(offset);
      if ((opcode == GETFIELD || opcode == PUTFIELD) && probed.contains(file.ownerAt(offset))) {
        return true;
      }
    }
    return false;
  }

  private boolean probesEntry(ClassFile.Method method) {
    return probed.contains(file.name)
        && !method.is(ACC_STATIC)
        && !method.isConstructor()
        && !method.isStaticInitializer();
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new FieldProbes(method, probesEntry(method) ? new EntryProbe(Hook.USED, next) : next);
  }

  @Override
  public @Nullable String loss(ClassFile.Method method) {
    return null; // No warning is needed, as the Coverage records the loss.
  }

  private final class FieldProbes extends MethodVisitor {
    private final ClassFile.Method method;
    private final Constructions constructions;
    private int accesses;

    FieldProbes(ClassFile.Method method, MethodVisitor next) {
      super(ASM9, next);
      this.method = method;
      this.constructions = new Constructions(file, method);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if ((opcode == GETFIELD || opcode == PUTFIELD) && needsProbe(accesses++, opcode, owner)) {
        copyTarget(opcode, descriptor);
        Hook.USED.call(mv);
      }
      super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    private boolean needsProbe(int access, int opcode, String owner) {
      if (!probed.contains(owner)) {
        return false;
      }
      if (method.isConstructor() && opcode == PUTFIELD && owner.equals(file.name)) {
        // Before super(), the verifier lets no method see the object.
        return !constructions.mayAccessThis(access);
      }
      return !probesEntry(method) || !constructions.accessesThis(access);
    }

    private void copyTarget(int opcode, String descriptor) {
      if (opcode == GETFIELD) {
        super.visitInsn(DUP);
      } else if (Type.getType(descriptor).getSize() == 1) {
        // Stack: target, value
        super.visitInsn(DUP2);
        super.visitInsn(POP);
      } else {
        super.visitInsn(DUP2_X1);
        super.visitInsn(POP2);
        // Stack: value, target
        super.visitInsn(DUP_X2);
      }
      // Stack: target, [value,] target
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 2, maxLocals);
    }
  }
}
