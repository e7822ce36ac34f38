package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP_X1;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ICONST_2;
import static org.objectweb.asm.Opcodes.IDIV;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SIPUSH;
import static org.objectweb.asm.Opcodes.SWAP;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_4;

import io.leakchaser.instrumentation.samples.Node;
import java.util.Random;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Generates a class whose {@code int run(int)} makes nodes in shapes that javac never emits. */
final class RandomClass {
  static final String NAME = "Generated";
  private static final String NODE = Type.getInternalName(Node.class);

  private final Random random;
  private final boolean old;
  private final ClassWriter writer;
  private MethodVisitor code;
  private int locals;

  RandomClass(long seed) {
    random = new Random(seed);
    old = seed % 2 == 0;
    writer = new ClassWriter(old ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
  }

  byte[] generate() {
    writer.visit(old ? V1_4 : V17, ACC_PUBLIC, NAME, null, NODE, null);
    writer.visitField(0, "early", "I", null, null);
    constructor();
    begin(ACC_PUBLIC | ACC_STATIC, "run", "(I)I");
    code.visitVarInsn(ILOAD, 0);
    code.visitVarInsn(ISTORE, 1);
    for (int i = 0; i < 3; i++) {
      statement();
    }
    code.visitTypeInsn(NEW, NAME);
    code.visitInsn(DUP);
    number(2);
    code.visitMethodInsn(INVOKESPECIAL, NAME, "<init>", "(I)V", false);
    code.visitFieldInsn(GETFIELD, NODE, "value", "I");
    code.visitInsn(IRETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }

  /** Local 1 is the number that everything works on. Some methods have locals that need wide. */
  private void begin(int access, String name, String descriptor) {
    code = writer.visitMethod(access, name, descriptor, null, null);
    locals = random.nextInt(5) == 0 ? 254 : 2;
  }

  /** Writes a field and makes nodes before super(), at times with {@code this} in another local. */
  private void constructor() {
    begin(ACC_PUBLIC, "<init>", "(I)V");
    int self = random.nextBoolean() ? 0 : locals++;
    code.visitVarInsn(ALOAD, 0);
    if (self != 0) {
      code.visitVarInsn(ASTORE, self);
      code.visitVarInsn(ALOAD, self);
    }
    number(2);
    code.visitFieldInsn(PUTFIELD, NAME, "early", "I");
    code.visitVarInsn(ALOAD, 0);
    initialise(2);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
  }

  private void statement() {
    Label start = new Label();
    Label other = new Label();
    Label end = new Label();
    code.visitLabel(start);
    update();
    switch (random.nextInt(old ? 4 : 3)) {
      case 0 -> {
        code.visitTypeInsn(NEW, NODE);
        initialise(2);
      }
      case 1 -> {
        code.visitInsn(ICONST_1);
        remainder(2);
        code.visitInsn(IDIV);
        code.visitInsn(POP);
        code.visitJumpInsn(GOTO, end);
        code.visitTryCatchBlock(start, other, other, "java/lang/ArithmeticException");
        code.visitLabel(other);
        code.visitInsn(POP);
        update();
      }
      case 2 -> {
        node(2);
        number(1);
        code.visitInsn(I2L);
        code.visitFieldInsn(PUTFIELD, NODE, "wide", "J");
      }
      default -> {
        int address = locals++;
        code.visitJumpInsn(JSR, other);
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(other);
        code.visitVarInsn(ASTORE, address);
        update();
        code.visitVarInsn(RET, address);
      }
    }
    code.visitLabel(end);
  }

  private void update() {
    number(3);
    code.visitVarInsn(ISTORE, 1);
  }

  private void remainder(int divisor) {
    code.visitVarInsn(ILOAD, 1);
    code.visitLdcInsn(divisor);
    code.visitInsn(IREM);
  }

  private void number(int depth) {
    switch (depth <= 0 ? 0 : random.nextInt(7)) {
      case 0 -> {
        code.visitVarInsn(ILOAD, 1);
        code.visitIntInsn(SIPUSH, random.nextInt(1000));
        code.visitInsn(IADD);
      }
      case 1 -> choose(() -> number(depth - 1));
      case 2 -> {
        number(depth - 1);
        code.visitInsn(ICONST_2);
        code.visitTypeInsn(ANEWARRAY, NODE);
        code.visitInsn(ARRAYLENGTH);
        code.visitInsn(IMUL);
      }
      default -> {
        node(depth - 1);
        code.visitFieldInsn(GETFIELD, NODE, "value", "I");
      }
    }
  }

  private void choose(Runnable value) {
    Label[] cases = {new Label(), new Label()};
    Label end = new Label();
    remainder(3);
    switch (random.nextInt(3)) {
      case 0 -> code.visitJumpInsn(IFEQ, cases[1]);
      case 1 -> code.visitTableSwitchInsn(0, 1, cases[0], cases);
      default -> code.visitLookupSwitchInsn(cases[0], new int[] {0, 2}, cases);
    }
    code.visitLabel(cases[0]);
    value.run();
    code.visitJumpInsn(GOTO, end);
    code.visitLabel(cases[1]);
    value.run();
    code.visitLabel(end);
  }

  private void node(int depth) {
    int shape = random.nextInt(6);
    if (shape == 0) { // The argument comes first, as from Groovy.
      number(depth);
      code.visitTypeInsn(NEW, NODE);
      code.visitInsn(DUP_X1);
      code.visitInsn(SWAP);
      code.visitMethodInsn(INVOKESPECIAL, NODE, "<init>", "(I)V", false);
      return;
    }
    code.visitTypeInsn(NEW, NODE);
    code.visitInsn(DUP);
    switch (shape) {
      case 1 -> { // The copy waits in a local.
        int local = locals++;
        code.visitVarInsn(ASTORE, local);
        initialise(depth);
        code.visitVarInsn(ALOAD, local);
      }
      case 2 -> { // Something else lies between the copies.
        code.visitInsn(ICONST_0);
        code.visitInsn(SWAP);
        initialise(depth);
        code.visitInsn(POP);
      }
      case 3 -> choose(() -> initialise(depth)); // One new has two constructor calls.
      default -> initialise(depth);
    }
  }

  private void initialise(int depth) {
    String parameters = "";
    int constructor = depth <= 0 ? random.nextInt(2) : random.nextInt(4);
    if (constructor == 1) {
      number(depth);
      parameters = "I";
    } else if (constructor == 2) {
      number(depth - 1);
      code.visitInsn(I2L);
      node(depth - 1);
      parameters = "JL" + NODE + ";";
    } else if (constructor == 3) {
      node(depth - 1);
      code.visitLdcInsn(2.5);
      node(depth - 1);
      parameters = "L" + NODE + ";DL" + NODE + ";";
    }
    code.visitMethodInsn(INVOKESPECIAL, NODE, "<init>", "(" + parameters + ")V", false);
  }
}
