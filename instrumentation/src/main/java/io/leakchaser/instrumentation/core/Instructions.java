package io.leakchaser.instrumentation.core;

import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.TABLESWITCH;

import org.objectweb.asm.ClassReader;

/** The length and stack effect of each instruction, as a class file encodes it. */
public final class Instructions {
  // ASM hides these encodings.

  static final int ALOAD_0 = 42;
  static final int ASTORE_0 = 75;
  static final int WIDE = 196;
  static final int GOTO_W = 200;
  static final int JSR_W = 201;

  /** By opcode: bytes, slots popped, slots pushed. A dash depends on the operands. */
  private static final byte[] TABLE =
      digits(
          "100 101 101 101 101 101 101 101 101 102 102 101 101 101 102 102 " // nop, constants
              + "201 301 201 301 302 " // bipush to ldc2_w
              + "201 202 201 202 201 " // loads
              + "101 101 101 101 102 102 102 102 101 101 101 101 102 102 102 102 101 101 101 101 "
              + "121 122 121 122 121 121 121 121 " // array loads
              + "210 220 210 220 210 " // stores
              + "110 110 110 110 120 120 120 120 110 110 110 110 120 120 120 120 110 110 110 110 "
              + "130 140 130 140 130 130 130 130 " // array stores
              + "110 120 112 123 134 124 135 146 122 " // pop to swap
              + "121 142 121 142 121 142 121 142 121 142 121 142 " // add, sub, mul
              + "121 142 121 142 121 142 121 142 111 122 111 122 " // div, rem, neg
              + "121 132 121 132 121 132 121 142 121 142 121 142 300 " // shifts, logic, iinc
              + "112 111 112 121 121 122 111 112 112 121 122 121 111 111 111 " // conversions
              + "141 121 121 141 141 " // comparisons
              + "310 310 310 310 310 310 320 320 320 320 320 320 320 320 " // branches
              + "300 301 200 -10 -10 110 120 110 120 110 100 " // goto to return
              + "3-- 3-- 3-- 3-- 3-- 3-- 3-- 5-- 5-- " // fields, calls
              + "301 211 311 111 110 311 311 110 110 " // new to monitorexit
              + "--- 4-1 310 310 500 501 "); // wide to jsr_w

  private Instructions() {}

  private static byte[] digits(String table) {
    byte[] digits = new byte[table.length()];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = (byte) (table.charAt(i) - '0');
    }
    return digits;
  }

  static int popped(int opcode) {
    return TABLE[4 * opcode + 1];
  }

  static int pushed(int opcode) {
    return TABLE[4 * opcode + 2];
  }

  /**
   * The offset of the instruction after this one, in a method whose code starts at {@code code}.
   */
  public static int next(ClassReader reader, int code, int offset) {
    int opcode = reader.readByte(offset);
    int length = TABLE[4 * opcode];
    if (length > 0) {
      return offset + length;
    }
    if (opcode == WIDE) {
      return offset + (reader.readByte(offset + 1) == IINC ? 6 : 4);
    }
    int table = switchTable(code, offset);
    return opcode == TABLESWITCH
        ? table + 16 + 4 * (reader.readInt(table + 8) - reader.readInt(table + 4))
        : table + 8 + 8 * reader.readInt(table + 4);
  }

  /** The offset of a switch's operands, which are aligned to four bytes. */
  static int switchTable(int code, int offset) {
    return offset + 4 - ((offset - code) & 3);
  }
}
