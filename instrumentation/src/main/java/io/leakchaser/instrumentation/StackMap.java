package io.leakchaser.instrumentation;

import java.util.ArrayList;
import java.util.List;

/** One method's frames, read only as far as it takes to move them along with the code. */
final class StackMap {
  static final String ATTRIBUTE = "StackMapTable";

  // Kinds of frame. The first two hold their distance from the frame before in their low bits.
  private static final int SAME = 0;
  private static final int ONE_ITEM = 64;
  private static final int ONE_ITEM_FAR = 247;
  private static final int SAME_FAR = 251;
  private static final int FULL = 255;
  private static final int NEAR = 64;

  // Kinds of slot. The last two have an operand.
  private static final int UNUSABLE = 0;
  private static final int OBJECT = 7;
  private static final int UNINITIALISED = 8;

  /** Its kind is the one with a separate distance. Its slots are a range of the class file. */
  private record Frame(int position, int kind, int from, int to) {}

  private final ClassFile file;
  private final int attribute;
  private final List<Frame> frames = new ArrayList<>();

  /** Where in the class file a slot names the position of a {@code new}. */
  private final List<Integer> creations = new ArrayList<>();

  private boolean hasUnusableStackSlot;

  StackMap(ClassFile file, ClassFile.Method method) {
    this.file = file;
    attribute = file.codeAttribute(method, ATTRIBUTE);
    int at = attribute + 8;
    int position = -1;
    for (int left = attribute == 0 ? 0 : u2(attribute + 6); left > 0; left--) {
      int kind = file.reader.readByte(at++);
      if (kind < ONE_ITEM + NEAR) {
        position += 1 + kind % NEAR;
        kind = kind < ONE_ITEM ? SAME_FAR : ONE_ITEM_FAR;
      } else {
        position += 1 + u2(at);
        at += 2;
      }
      Frame frame = new Frame(position, kind, at, skipSlots(kind, at));
      frames.add(frame);
      at = frame.to();
    }
  }

  private int skipSlots(int kind, int from) {
    if (kind == FULL) {
      int stack = skip(u2(from), from + 2, false);
      return skip(u2(stack), stack + 2, true);
    }
    return kind == ONE_ITEM_FAR ? skip(1, from, true) : skip(kind - SAME_FAR, from, false);
  }

  private int skip(int slots, int from, boolean onStack) {
    int at = from;
    for (int slot = 0; slot < slots; slot++) {
      int kind = file.reader.readByte(at);
      hasUnusableStackSlot |= onStack && kind == UNUSABLE;
      if (kind == UNINITIALISED) {
        creations.add(at + 1);
      }
      at += kind >= OBJECT ? 3 : 1;
    }
    return at;
  }

  boolean exists() {
    return attribute != 0;
  }

  /** A frame may disown the copy of a new object that is really there. */
  boolean hasUnusableStackSlot() {
    return hasUnusableStackSlot;
  }

  /** Writes the attribute, with a last frame for a handler of all exceptions if there is one. */
  void write(Bytes out, CodeLayout layout, AddedConstants constants, boolean withHandler) {
    int body = out.beginAttribute(exists() ? u2(attribute) : constants.text(ATTRIBUTE));
    out.u2(frames.size() + (withHandler ? 1 : 0));
    int previous = -1;
    int creation = 0;
    for (Frame frame : frames) {
      writeHead(out, frame.kind(), layout.label(frame.position()) - previous - 1);
      previous = layout.label(frame.position());
      int from = frame.from();
      for (; creation < creations.size() && creations.get(creation) < frame.to(); creation++) {
        int operand = creations.get(creation);
        out.copy(file.bytes, from, operand).u2(layout.instruction(u2(operand)));
        from = operand + 2;
      }
      out.copy(file.bytes, from, frame.to());
    }
    if (withHandler) {
      writeHead(out, FULL, layout.handler() - previous - 1);
      out.u2(0).u2(1).u1(OBJECT).u2(constants.type("java/lang/Throwable"));
    }
    out.endAttribute(body);
  }

  private static void writeHead(Bytes out, int kind, int distance) {
    if (distance < NEAR && (kind == SAME_FAR || kind == ONE_ITEM_FAR)) {
      out.u1((kind == SAME_FAR ? SAME : ONE_ITEM) + distance);
    } else {
      out.u1(kind).u2(distance);
    }
  }

  private int u2(int offset) {
    return file.reader.readUnsignedShort(offset);
  }
}
