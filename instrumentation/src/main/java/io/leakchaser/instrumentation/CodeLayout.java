package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.LOOKUPSWITCH;
import static org.objectweb.asm.Opcodes.TABLESWITCH;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodTooLargeException;

/** Puts a method's instructions and splices in a row, and tells where each has gone. */
final class CodeLayout {
  private final Splices splices;
  private final ClassFile file;
  private final int code;
  private final int oldLength;
  private final int[] labels;
  private final int length;

  CodeLayout(Splices splices) {
    this.splices = splices;
    file = splices.file;
    code = splices.method.code();
    oldLength = splices.method.length();
    labels = new int[oldLength + 1];
    int position = size(splices.trailing[0]);
    for (int old = 0; old < oldLength; ) {
      labels[old] = position;
      position += size(splices.leading[old]);
      int next = next(old);
      position += next - old + size(splices.trailing[next]);
      if (isSwitch(file.bytes[code + old] & 0xFF)) {
        position += padding(instruction(old)) - padding(old);
      }
      old = next;
    }
    labels[oldLength] = position;
    length = position + (splices.handler == null ? 0 : size(splices.handler) + 1);
    require(length <= Character.MAX_VALUE);
  }

  /** Where a jump to an old position now goes. */
  int label(int old) {
    return labels[old];
  }

  /** Where the instruction from an old position now is. */
  int instruction(int old) {
    return labels[old] + size(splices.leading[old]);
  }

  /** Where the old code ends, and a handler begins. */
  int handler() {
    return labels[oldLength];
  }

  /** Writes the length and the instructions. */
  void write(Bytes out) {
    out.u4(length);
    int unwritten = 0;
    for (int old = 0; old < oldLength; old = next(old)) {
      int opcode = file.bytes[code + old] & 0xFF;
      boolean jumps = Instructions.isJump(opcode) || isSwitch(opcode);
      if (jumps || splices.trailing[old] != null || splices.leading[old] != null) {
        out.copy(file.bytes, code + unwritten, code + old);
        copy(out, splices.trailing[old]);
        copy(out, splices.leading[old]);
        unwritten = jumps ? next(old) : old;
      }
      if (jumps) {
        writeJump(out.u1(opcode), opcode, old);
      }
    }
    out.copy(file.bytes, code + unwritten, code + oldLength);
    copy(out, splices.trailing[oldLength]);
    if (splices.handler != null) {
      out.copy(splices.handler.code).u1(ATHROW);
    }
  }

  private void writeJump(Bytes out, int opcode, int old) {
    if (isSwitch(opcode)) {
      writeSwitch(out, opcode, old);
    } else if (opcode >= Instructions.GOTO_W) {
      out.u4(distance(old, file.reader.readInt(code + old + 1)));
    } else {
      int distance = distance(old, file.reader.readShort(code + old + 1));
      // A longer form of a conditional jump would need a new frame.
      require(distance == (short) distance);
      out.u2(distance);
    }
  }

  private void writeSwitch(Bytes out, int opcode, int old) {
    for (int left = padding(instruction(old)); left > 0; left--) {
      out.u1(0);
    }
    int table = Instructions.switchTable(code, code + old);
    int words = (code + next(old) - table) / 4;
    for (int word = 0; word < words; word++) {
      int value = file.reader.readInt(table + 4 * word);
      boolean isTarget = word == 0 || (word >= 3 && (opcode == TABLESWITCH || word % 2 == 1));
      out.u4(isTarget ? distance(old, value) : value);
    }
  }

  private int distance(int old, int oldDistance) {
    return labels[old + oldDistance] - instruction(old);
  }

  private int next(int old) {
    return Instructions.next(file.reader, code, code + old) - code;
  }

  private void require(boolean fits) {
    if (!fits) {
      ClassFile.Method method = splices.method;
      throw new MethodTooLargeException(file.name, method.name(), method.descriptor(), handler());
    }
  }

  private static boolean isSwitch(int opcode) {
    return opcode == TABLESWITCH || opcode == LOOKUPSWITCH;
  }

  private static int padding(int position) {
    return 3 - (position & 3);
  }

  private static int size(Splices.@Nullable Snippet snippet) {
    return snippet == null ? 0 : snippet.code.size();
  }

  private static void copy(Bytes out, Splices.@Nullable Snippet snippet) {
    if (snippet != null) {
      out.copy(snippet.code);
    }
  }
}
