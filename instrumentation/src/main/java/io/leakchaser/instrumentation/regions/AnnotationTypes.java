package io.leakchaser.instrumentation.regions;

import io.leakchaser.instrumentation.core.ClassFile;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;

/**
 * The types of the annotations that reflection would show on a class and on its methods. Every
 * class is asked as it loads, so this skips all else, which ASM's visitors would decode.
 */
final class AnnotationTypes {
  private final ClassReader reader;
  private int offset;

  private AnnotationTypes(ClassReader reader, int offset) {
    this.reader = reader;
    this.offset = offset;
  }

  /** As internal names. */
  static List<String> onClass(ClassFile file) {
    return read(file, file.classAttribute(ClassFile.ANNOTATIONS));
  }

  static List<String> onMethod(ClassFile file, ClassFile.Method method) {
    return read(file, method.annotations());
  }

  private static List<String> read(ClassFile file, int attribute) {
    if (attribute == 0) {
      return List.of();
    }
    AnnotationTypes cursor = new AnnotationTypes(file.reader, attribute + 6);
    List<String> types = new ArrayList<>();
    for (int annotations = cursor.next(); annotations > 0; annotations--) {
      String descriptor = file.text(cursor.offset);
      types.add(descriptor.substring(1, descriptor.length() - 1));
      cursor.skipAnnotation();
    }
    return types;
  }

  private void skipAnnotation() {
    offset += 2;
    for (int elements = next(); elements > 0; elements--) {
      offset += 2;
      skipValue();
    }
  }

  private void skipValue() {
    switch (reader.readByte(offset++)) {
      case '@' -> skipAnnotation();
      case 'e' -> offset += 4;
      case '[' -> {
        for (int values = next(); values > 0; values--) {
          skipValue();
        }
      }
      default -> offset += 2;
    }
  }

  private int next() {
    offset += 2;
    return reader.readUnsignedShort(offset - 2);
  }
}
