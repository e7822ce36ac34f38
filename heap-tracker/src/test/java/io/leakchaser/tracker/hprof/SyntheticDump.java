package io.leakchaser.tracker.hprof;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Writes a small dump with every kind of record, to which tests add what HotSpot seldom writes. */
final class SyntheticDump {
  static final long OBJECT = 0x1000;
  static final long CLASS = 0x1008;
  static final long STRING = 0x1010;
  static final long BYTES = 0x1018;
  static final long OBJECTS = 0x1020;

  /** A class with a static {@code head}, and the fields {@code next} and {@code size}. */
  static final long NODE = 0x1028;

  static final long HEAD = 0x7000_0000;

  private final int idBytes;
  private final ByteArrayOutputStream file = new ByteArrayOutputStream();
  private final ByteArrayOutputStream segment = new ByteArrayOutputStream();
  private final List<Integer> boundaries = new ArrayList<>();
  private long nextName = 1;

  SyntheticDump(int idBytes) {
    this.idBytes = idBytes;
    file.writeBytes(encode("JAVA PROFILE 1.0.2\0", idBytes, new byte[8]));
    Object[] none = {(short) 0};
    type(OBJECT, "java/lang/Object", 0, none, none);
    type(CLASS, "java/lang/Class", OBJECT, none, none);
    type(
        STRING,
        "java/lang/String",
        OBJECT,
        none,
        new Object[] {(short) 2, name("value"), (byte) 2, name("coder"), (byte) 8});
    type(BYTES, "[B", OBJECT, none, none);
    type(OBJECTS, "[Ljava/lang/Object;", OBJECT, none, none);
    type(
        NODE,
        "a/Node",
        OBJECT,
        new Object[] {(short) 1, name("head"), (byte) 2, HEAD},
        new Object[] {(short) 2, name("next"), (byte) 2, name("size"), (byte) 10});
    record(0x04, 9L, name("run"), 0L, 0L, (int) NODE, 1);
    record(0x05, 7, 1, 1, 9L);
    endSegment();
    node(HEAD, 0x2000);
    heap(0x22, 0x2000L, 0, 3, OBJECTS, 0x3000L, 0L, HEAD);
    heap(0x21, 0x3000L, 0, STRING, idBytes + 1, 0x3010L, (byte) 0);
    heap(0x23, 0x3010L, 0, 4, (byte) 8, "text");
    endSegment();
    heap(0x08, HEAD, 1, 7);
    heap(0x03, 0x2000L, 1, 0);
    heap(0x02, 0x3000L, 1, -1);
    heap(0x01, 0x3010L, 0L);
    heap(0x05, OBJECT);
    heap(0x07, HEAD);
    heap(0x04, HEAD, 1);
    heap(0x06, HEAD, 1);
    heap(0xFF, HEAD);
  }

  SyntheticDump type(long id, String name, long superclass, Object[] statics, Object[] fields) {
    return type(id, name, superclass, 0, statics, fields);
  }

  /** A class that is not the JDK's, as it has a loader, with one field that refers to something. */
  SyntheticDump ownType(long id, String name) {
    return type(
        id,
        name,
        OBJECT,
        HEAD,
        new Object[] {(short) 0},
        new Object[] {(short) 1, name("data"), (byte) 2});
  }

  private SyntheticDump type(
      long id, String name, long superclass, long loader, Object[] statics, Object[] fields) {
    record(0x02, (int) id, id, 0, name(name));
    return heap(
        0x20,
        id,
        0,
        superclass,
        loader,
        0L,
        0L,
        0L,
        0L,
        0,
        (short) 0,
        encode(statics),
        encode(fields));
  }

  SyntheticDump node(long id, long next) {
    return heap(0x21, id, 0, NODE, idBytes + 4, next, 42);
  }

  SyntheticDump heap(int tag, Object... values) {
    segment.writeBytes(encode((byte) tag, encode(values)));
    return this;
  }

  SyntheticDump record(int tag, Object... values) {
    byte[] body = encode(values);
    boundaries.add(file.size());
    file.writeBytes(encode((byte) tag, 0, body.length, body));
    return this;
  }

  SyntheticDump endSegment() {
    record(0x1C, (Object) segment.toByteArray());
    segment.reset();
    return this;
  }

  /** Where each record starts. */
  List<Integer> boundaries() {
    return boundaries;
  }

  /** Takes the bytes written so far. */
  byte[] drain() {
    byte[] bytes = file.toByteArray();
    file.reset();
    return bytes;
  }

  byte[] finish() {
    return endSegment().record(0x2C).drain();
  }

  /** A long is an id; the other numbers have their own widths. */
  byte[] encode(Object... values) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Object value : values) {
      if (value instanceof Number number) {
        int width =
            value instanceof Long
                ? idBytes
                : value instanceof Integer ? 4 : value instanceof Short ? 2 : 1;
        out.write(ByteBuffer.allocate(8).putLong(number.longValue()).array(), 8 - width, width);
      } else {
        out.writeBytes(
            value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value);
      }
    }
    return out.toByteArray();
  }

  private long name(String text) {
    record(0x01, nextName, text);
    return nextName++;
  }
}
