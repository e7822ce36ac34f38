package io.leakchaser.instrumentation;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassTooLargeException;

/** What splices add to the end of a constant pool. Looking there for an equal would cost more. */
final class AddedConstants {
  private static final int UTF8 = 1;
  private static final int INTEGER = 3;
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int NAME_AND_TYPE = 12;

  private final ClassFile file;
  private final Bytes entries = new Bytes(512);
  private final Map<String, Integer> hooks = new HashMap<>();
  private final Map<String, Integer> texts = new HashMap<>();
  private int hookClass;
  private int count;

  AddedConstants(ClassFile file) {
    this.file = file;
    count = file.reader.getItemCount();
  }

  int integer(int value) {
    entries.u1(INTEGER).u4(value);
    return count++;
  }

  int text(String ascii) {
    Integer known = texts.get(ascii);
    if (known != null) {
      return known;
    }
    byte[] bytes = ascii.getBytes(StandardCharsets.ISO_8859_1);
    entries.u1(UTF8).u2(bytes.length).copy(bytes, 0, bytes.length);
    texts.put(ascii, count);
    return count++;
  }

  int type(String name) {
    int text = text(name);
    entries.u1(CLASS).u2(text);
    return count++;
  }

  int method(Hook hook) {
    if (hookClass == 0) {
      hookClass = type(Hook.NAME);
    }
    Integer index = hooks.get(hook.method);
    if (index == null) {
      index = method(hookClass, hook.method, hook.descriptor);
      hooks.put(hook.method, index);
    }
    return index;
  }

  int method(int owner, String name, String descriptor) {
    return pair(METHOD, owner, pair(NAME_AND_TYPE, text(name), text(descriptor)));
  }

  private int pair(int tag, int first, int second) {
    entries.u1(tag).u2(first).u2(second);
    return count++;
  }

  /** Writes the class file's beginning, to the end of the enlarged pool. */
  void writePool(Bytes out) {
    if (count > Character.MAX_VALUE) {
      throw new ClassTooLargeException(file.name, count);
    }
    out.copy(file.bytes, 0, 8).u2(count).copy(file.bytes, 10, file.reader.header).copy(entries);
  }
}
