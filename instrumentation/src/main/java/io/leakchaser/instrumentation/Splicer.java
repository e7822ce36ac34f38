package io.leakchaser.instrumentation;

import java.util.ArrayList;
import java.util.List;

/**
 * Copies a class file with splices in some methods. It decodes only what holds a position in their
 * code, and so takes a fraction of the time that ASM would while the JVM is cold.
 */
final class Splicer {
  private static final String LINES = "LineNumberTable";

  private final ClassFile file;
  private final AddedConstants constants;

  /** What follows the constant pool. */
  private final Bytes out;

  private int unwritten;

  Splicer(ClassFile file) {
    this.file = file;
    constants = new AddedConstants(file);
    unwritten = file.reader.header;
    out = new Bytes(file.bytes.length);
  }

  Splices begin(ClassFile.Method method) {
    return new Splices(file, method, constants);
  }

  /** Takes the methods in the order of the class file. */
  void write(Splices splices) {
    CodeLayout layout = new CodeLayout(splices);
    int code = splices.method.code();
    int attribute = code - 14;
    out.copy(file.bytes, unwritten, attribute);
    unwritten = file.afterAttribute(attribute);

    int body = out.beginAttribute(u2(attribute));
    int maxStack = u2(code - 8) + Splices.EXTRA_STACK;
    if (Math.max(maxStack, splices.maxLocals) > Character.MAX_VALUE) {
      throw new IllegalArgumentException("it has no room for more locals or stack");
    }
    out.u2(maxStack).u2(splices.maxLocals);
    layout.write(out);
    int attributes = writeHandlers(code + splices.method.length(), layout, splices.handler != null);
    writeAttributes(attributes, layout, splices);
    out.endAttribute(body);
  }

  byte[] finish() {
    out.copy(file.bytes, unwritten, file.bytes.length);
    Bytes whole = new Bytes(file.reader.header + out.size() + 1_024);
    constants.writePool(whole);
    return whole.copy(out).toArray();
  }

  private int writeHandlers(int table, CodeLayout layout, boolean withOurs) {
    out.u2(u2(table) + (withOurs ? 1 : 0));
    int end = table + 2 + 8 * u2(table);
    for (int at = table + 2; at < end; at += 8) {
      out.u2(layout.label(u2(at))).u2(layout.label(u2(at + 2)));
      out.u2(layout.label(u2(at + 4))).u2(u2(at + 6));
    }
    if (withOurs) {
      // Last, so that the method's own handlers come first.
      out.u2(layout.label(0)).u2(layout.handler()).u2(layout.handler()).u2(0);
    }
    return end;
  }

  /** Leaves out what the JVM would ignore, as its positions would be wrong. */
  private void writeAttributes(int table, CodeLayout layout, Splices splices) {
    List<Integer> kept = new ArrayList<>();
    for (int left = u2(table), at = table + 2; left > 0; left--, at = file.afterAttribute(at)) {
      switch (file.text(at)) {
        case LINES, "LocalVariableTable", "LocalVariableTypeTable" -> kept.add(at);
        default -> {}
      }
    }
    boolean handlerFrame = splices.handler != null && file.hasFrames();
    boolean hasFrames = handlerFrame || splices.frames.exists();
    out.u2(kept.size() + (hasFrames ? 1 : 0));
    for (int attribute : kept) {
      writeDebugTable(attribute, layout);
    }
    if (hasFrames) {
      splices.frames.write(out, layout, constants, handlerFrame);
    }
  }

  private void writeDebugTable(int attribute, CodeLayout layout) {
    boolean ofLines = file.text(attribute).equals(LINES);
    int end = file.afterAttribute(attribute);
    out.copy(file.bytes, attribute, attribute + 8);
    for (int row = attribute + 8; row < end; row += ofLines ? 4 : 10) {
      int start = layout.label(u2(row));
      if (ofLines) {
        out.u2(start).u2(u2(row + 2));
      } else {
        out.u2(start).u2(layout.label(u2(row) + u2(row + 2)) - start);
        out.copy(file.bytes, row + 4, row + 10);
      }
    }
  }

  private int u2(int offset) {
    return file.reader.readUnsignedShort(offset);
  }
}
