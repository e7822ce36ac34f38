package io.leakchaser.instrumentation.regions;

import io.leakchaser.instrumentation.core.ClassFile;
import java.util.BitSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/**
 * Finds the bodies of the lambdas that a class creates as handlers. After an attach, the body is
 * all of a lambda that can still be rewritten.
 */
final class HandlerLambdas {
  private static final int INVOKE_DYNAMIC = 18;
  private static final String FACTORY = "java/lang/invoke/LambdaMetafactory";

  private HandlerLambdas() {}

  /** As javac and the compilers of Kotlin and Scala name them. */
  static boolean isBody(String method) {
    return method.startsWith("lambda$")
        || method.contains("$lambda")
        || method.startsWith("$anonfun$");
  }

  /** Sets the bit of each such method of the class. */
  static void mark(ClassFile file, BitSet handlers) {
    int table = file.classAttribute("BootstrapMethods");
    ClassReader reader = file.reader;
    for (int i = 1; table != 0 && i < reader.getItemCount(); i++) {
      int item = reader.getItem(i);
      if (item != 0 && reader.readByte(item - 1) == INVOKE_DYNAMIC) {
        int nameAndType = reader.getItem(reader.readUnsignedShort(item + 2));
        String method = file.text(nameAndType);
        if (EntryPoints.isCallbackName(method)) {
          String type = Type.getReturnType(file.text(nameAndType + 2)).getInternalName();
          mark(file, entry(reader, table, reader.readUnsignedShort(item)), type, method, handlers);
        }
      }
    }
  }

  private static int entry(ClassReader reader, int table, int index) {
    int entry = table + 8;
    for (int i = 0; i < index; i++) {
      entry += 4 + 2 * reader.readUnsignedShort(entry + 2);
    }
    return entry;
  }

  /** Entry: the factory, a count, the erased descriptor, the body, the exact descriptor. */
  private static void mark(ClassFile file, int entry, String type, String method, BitSet handlers) {
    if (constantAt(file, entry) instanceof Handle factory
        && factory.getOwner().equals(FACTORY)
        && constantAt(file, entry + 6) instanceof Handle body
        && constantAt(file, entry + 8) instanceof Type exact
        && body.getOwner().equals(file.name)
        && isBody(body.getName())
        && EntryPoints.typesDeclaring(method, exact.getDescriptor()).contains(type)) {
      for (int i = 0; i < file.methods.size(); i++) {
        ClassFile.Method candidate = file.methods.get(i);
        if (candidate.name().equals(body.getName())
            && candidate.descriptor().equals(body.getDesc())) {
          handlers.set(i);
        }
      }
    }
  }

  private static Object constantAt(ClassFile file, int offset) {
    return file.constant(file.reader.readUnsignedShort(offset));
  }
}
