package io.leakchaser.instrumentation.core;

import static org.objectweb.asm.Opcodes.V1_6;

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
  private static final int UTF8 = 1;
  private static final int FIELD_REFERENCE = 9;

  /** A method, with the offset and length of its instructions; both are 0 if it has none. */
  public record Method(
      int access, String name, String descriptor, int code, int length, int maxLocals) {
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
  }

  private int readMembers(int start, boolean areMethods) {
    int offset = start + 2;
    for (int members = reader.readUnsignedShort(start); members > 0; members--) {
      int member = offset;
      int code = 0;
      offset += 8;
      for (int left = reader.readUnsignedShort(member + 6); left > 0; left--) {
        if (areMethods && text(offset).equals("Code")) {
          code = offset + 14;
        }
        offset = afterAttribute(offset);
      }
      if (areMethods) {
        int length = code == 0 ? 0 : reader.readInt(code - 4);
        int maxLocals = code == 0 ? 0 : reader.readUnsignedShort(code - 6);
        int access = reader.readUnsignedShort(member);
        methods.add(
            new Method(access, text(member + 2), text(member + 4), code, length, maxLocals));
      }
    }
    return offset;
  }

  public int afterAttribute(int attribute) {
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

  /** Whether the constant pool has a name or descriptor that starts with this ASCII text. */
  public boolean mentions(String prefix) {
    for (int i = 1; i < reader.getItemCount(); i++) {
      int item = reader.getItem(i);
      if (has(item, UTF8) && reader.readUnsignedShort(item) >= prefix.length()) {
        // Backwards, since names share their beginnings.
        int last = prefix.length() - 1;
        while (last >= 0 && bytes[item + 2 + last] == prefix.charAt(last)) {
          last--;
        }
        if (last < 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** The classes whose fields this one refers to. */
  public Set<String> fieldOwners() {
    Set<String> owners = new HashSet<>();
    for (int i = 1; i < reader.getItemCount(); i++) {
      int item = reader.getItem(i);
      if (has(item, FIELD_REFERENCE)) {
        owners.add(reader.readClass(item, buffer));
      }
    }
    return owners;
  }

  private boolean has(int item, int tag) {
    // The slot after a long or a double has no item.
    return item != 0 && bytes[item - 1] == tag;
  }
}
