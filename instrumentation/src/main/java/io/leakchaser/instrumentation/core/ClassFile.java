package io.leakchaser.instrumentation.core;

import static org.objectweb.asm.Opcodes.V1_6;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;

/**
 * A class file's outline, read without decoding any code. It lets the edits turn down most methods
 * for far less than ASM would take to parse them.
 */
public final class ClassFile {
  /** The attribute with the annotations that reflection would show. */
  public static final String ANNOTATIONS = "RuntimeVisibleAnnotations";

  private static final String OUR_PACKAGE = "io/leakchaser/";
  private static final int UTF8 = 1;
  private static final int FIELD_REFERENCE = 9;

  /**
   * A method, with the offset and length of its instructions and the offset of its annotations.
   * Each is 0 if it has none.
   */
  public record Method(
      int access,
      String name,
      String descriptor,
      int code,
      int length,
      int maxLocals,
      int annotations) {
    public boolean is(int flags) {
      return (access & flags) != 0;
    }

    public boolean isConstructor() {
      return name.equals("<init>");
    }

    public boolean isStaticInitializer() {
      return name.equals("<clinit>");
    }
  }

  public final byte[] bytes;
  public final ClassReader reader;
  public final String name;
  public final boolean jdk;
  public final List<Method> methods = new ArrayList<>();

  /** Hardly any class does, so this spares the questions about our API. */
  public final boolean mentionsLeakChaser;

  private final char[] buffer;
  private final int attributes;

  public ClassFile(byte[] bytes, boolean jdk) {
    this.bytes = bytes;
    this.reader = new ClassReader(bytes);
    this.jdk = jdk;
    this.buffer = new char[reader.getMaxStringLength()];
    this.name = reader.readClass(reader.header + 2, buffer);
    int offset = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
    attributes = readMembers(readMembers(offset, false), true);
    mentionsLeakChaser = !jdk && mentions(OUR_PACKAGE);
  }

  private int readMembers(int start, boolean areMethods) {
    int offset = start + 2;
    for (int members = reader.readUnsignedShort(start); members > 0; members--) {
      int member = offset;
      int code = 0;
      int annotations = 0;
      offset += 8;
      for (int left = reader.readUnsignedShort(member + 6); left > 0; left--) {
        String attribute = areMethods ? text(offset) : "";
        if (attribute.equals("Code")) {
          code = offset + 14;
        } else if (attribute.equals(ANNOTATIONS)) {
          annotations = offset;
        }
        offset = afterAttribute(offset);
      }
      if (areMethods) {
        int length = code == 0 ? 0 : reader.readInt(code - 4);
        int maxLocals = code == 0 ? 0 : reader.readUnsignedShort(code - 6);
        int access = reader.readUnsignedShort(member);
        methods.add(
            new Method(
                access, text(member + 2), text(member + 4), code, length, maxLocals, annotations));
      }
    }
    return offset;
  }

  private int afterAttribute(int attribute) {
    return attribute + 6 + reader.readInt(attribute + 2);
  }

  /** The offset of an attribute of the class, or 0. */
  public int classAttribute(String wanted) {
    int attribute = attributes + 2;
    for (int left = reader.readUnsignedShort(attributes); left > 0; left--) {
      if (text(attribute).equals(wanted)) {
        return attribute;
      }
      attribute = afterAttribute(attribute);
    }
    return 0;
  }

  public int version() {
    return reader.readUnsignedShort(6);
  }

  boolean hasFrames() {
    return version() >= V1_6;
  }

  /** As in {@code com.acme.Api#handle}. */
  public String nameOf(Method method) {
    return name.replace('/', '.') + "#" + method.name();
  }

  /** The class of the field or method that the instruction at this offset names. */
  public String ownerAt(int instruction) {
    return reader.readClass(operand(instruction), buffer);
  }

  public String nameAt(int instruction) {
    return text(nameAndType(instruction));
  }

  public String descriptorAt(int instruction) {
    return text(nameAndType(instruction) + 2);
  }

  private int operand(int instruction) {
    return reader.getItem(reader.readUnsignedShort(instruction + 1));
  }

  private int nameAndType(int instruction) {
    return reader.getItem(reader.readUnsignedShort(operand(instruction) + 2));
  }

  public Object constant(int index) {
    return reader.readConst(index, buffer);
  }

  /** The text whose index in the constant pool is at this offset. */
  public String text(int offset) {
    return reader.readUTF8(offset, buffer);
  }

  /**
   * Whether the constant pool has a class's name or descriptor that starts with this ASCII name.
   */
  public boolean mentions(String prefix) {
    int length = prefix.length();
    // Names share their beginnings, so the end is compared first.
    char end = prefix.charAt(length - 1);
    for (int i = reader.getItemCount() - 1; i > 0; i--) {
      int item = reader.getItem(i);
      // The bytes are read in place, as every class passes here while this is still interpreted.
      if (item != 0 && bytes[item - 1] == UTF8) {
        int start = bytes[item + 2] == 'L' ? item + 3 : item + 2;
        int limit = item + 2 + ((bytes[item] & 0xFF) << 8 | (bytes[item + 1] & 0xFF));
        if (start + length <= limit
            && bytes[start + length - 1] == end
            && prefix.equals(new String(bytes, start, length, StandardCharsets.ISO_8859_1))) {
          return true;
        }
      }
    }
    return false;
  }

  /** The classes whose fields this one refers to. */
  public Set<String> fieldOwners() {
    Set<String> owners = new HashSet<>();
    for (int i = reader.getItemCount() - 1; i > 0; i--) {
      int item = reader.getItem(i);
      // The slot after a long or a double has no item.
      if (item != 0 && bytes[item - 1] == FIELD_REFERENCE) {
        owners.add(reader.readClass(item, buffer));
      }
    }
    return owners;
  }
}
