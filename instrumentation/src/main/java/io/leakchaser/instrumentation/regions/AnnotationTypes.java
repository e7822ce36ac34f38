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
  private static final String ATTRIBUTE = "RuntimeVisibleAnnotations";

  private final ClassFile file;
  private final ClassReader reader;
  private final List<List<String>> byMethod = new ArrayList<>();
  private final List<String> onClass;
  private int offset;

  AnnotationTypes(ClassFile file) {
    this.file = file;
    reader = file.reader;
    offset = reader.header + 6;
    int interfaces = next();
    offset += 2 * interfaces;
    for (int fields = next(); fields > 0; fields--) {
      offset += 6;
      for (int attributes = next(); attributes > 0; attributes--) {
        offset = file.afterAttribute(offset);
      }
    }
    for (int methods = next(); methods > 0; methods--) {
      offset += 6;
      byMethod.add(readAttributes());
    }
    onClass = readAttributes();
  }

  /** As internal names. */
  List<String> onClass() {
    return onClass;
  }

  /** Those on the class's nth method. */
  List<String> onMethod(int n) {
    return byMethod.get(n);
  }

  private List<String> readAttributes() {
    List<String> types = List.of();
    for (int attributes = next(); attributes > 0; attributes--) {
      int end = file.afterAttribute(offset);
      if (file.text(offset).equals(ATTRIBUTE)) {
        offset += 6;
        types = new ArrayList<>();
        for (int annotations = next(); annotations > 0; annotations--) {
          String descriptor = file.text(offset);
          types.add(descriptor.substring(1, descriptor.length() - 1));
          skipAnnotation();
        }
      }
      offset = end;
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
