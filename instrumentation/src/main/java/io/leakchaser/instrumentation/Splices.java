package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.LDC;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.SIPUSH;

import org.jspecify.annotations.Nullable;

/**
 * The instructions that are to go between those of one method. None of them branches, so the frames
 * stay true. Instructions are named by their offset in the class file.
 */
final class Splices {
  /** No snippet may use more of the stack. */
  static final int EXTRA_STACK = 4;

  final ClassFile file;
  final ClassFile.Method method;
  final AddedConstants constants;
  final StackMap frames;

  // By position in the code. A jump there skips what trails the instruction before.
  final @Nullable Snippet[] trailing;
  final @Nullable Snippet[] leading;

  @Nullable Snippet handler;
  int maxLocals;

  Splices(ClassFile file, ClassFile.Method method, AddedConstants constants) {
    this.file = file;
    this.method = method;
    this.constants = constants;
    frames = new StackMap(file, method);
    trailing = new Snippet[method.length() + 1];
    leading = new Snippet[method.length()];
    maxLocals = method.maxLocals();
  }

  Snippet atEntry() {
    return at(trailing, 0);
  }

  Snippet before(int instruction) {
    return at(leading, instruction - method.code());
  }

  Snippet after(int instruction) {
    return at(trailing, Instructions.next(file.reader, method.code(), instruction) - method.code());
  }

  /** Runs when an exception leaves the method, with that on the stack and no locals. */
  Snippet onThrow() {
    if (handler == null) {
      handler = new Snippet();
    }
    return handler;
  }

  private Snippet at(@Nullable Snippet[] snippets, int position) {
    Snippet snippet = snippets[position];
    if (snippet == null) {
      snippet = new Snippet();
      snippets[position] = snippet;
    }
    return snippet;
  }

  /** The instructions at one place. */
  final class Snippet {
    final Bytes code = new Bytes(12);

    Snippet add(int opcode) {
      code.u1(opcode);
      return this;
    }

    Snippet push(int value) {
      if (value == (short) value) {
        code.u1(SIPUSH).u2(value);
      } else {
        int constant = constants.integer(value);
        if (constant > 0xFF) {
          code.u1(Instructions.LDC_W).u2(constant);
        } else {
          code.u1(LDC).u1(constant);
        }
      }
      return this;
    }

    /** Loads or stores a local variable, which may be a new one. */
    Snippet access(int opcode, int local) {
      maxLocals = Math.max(maxLocals, local + (opcode == LSTORE || opcode == DSTORE ? 2 : 1));
      if (local > 0xFF) {
        code.u1(Instructions.WIDE).u1(opcode).u2(local);
      } else {
        code.u1(opcode).u1(local);
      }
      return this;
    }

    Snippet call(Hook hook) {
      code.u1(INVOKESTATIC).u2(constants.method(hook));
      return this;
    }

    Snippet call(String owner, String name, String descriptor) {
      code.u1(INVOKESTATIC).u2(constants.method(constants.type(owner), name, descriptor));
      return this;
    }
  }
}
