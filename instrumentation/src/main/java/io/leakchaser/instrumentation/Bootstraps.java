package io.leakchaser.instrumentation;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;

/** Tells what a class's invokedynamic instructions are linked by. */
final class Bootstraps {
  private final ClassFile file;
  private final int[] entries;

  Bootstraps(ClassFile file) {
    this.file = file;
    int attribute = file.classAttribute("BootstrapMethods");
    entries = new int[u2(attribute + 6)];
    for (int i = 0, at = attribute + 8; i < entries.length; i++, at += 4 + 2 * u2(at + 2)) {
      entries[i] = at;
    }
  }

  String factoryAt(int instruction) {
    return ((Handle) file.constant(u2(entry(instruction)))).getOwner();
  }

  @Nullable Object firstArgumentAt(int instruction) {
    int entry = entry(instruction);
    return u2(entry + 2) == 0 ? null : file.constant(u2(entry + 4));
  }

  private int entry(int instruction) {
    return entries[u2(file.reader.getItem(u2(instruction + 1)))];
  }

  private int u2(int offset) {
    return file.reader.readUnsignedShort(offset);
  }
}
