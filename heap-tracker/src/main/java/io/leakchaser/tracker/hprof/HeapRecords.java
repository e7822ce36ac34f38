package io.leakchaser.tracker.hprof;

import java.io.IOException;

/**
 * The layout of the records inside a dump's segments. Each is known by the position of its tag.
 *
 * <pre>
 * instance         tag  id  trace:4  class     bytes:4  values, the subclass's first
 * object array     tag  id  trace:4  length:4  class    ids
 * primitive array  tag  id  trace:4  length:4  type:1   values
 * root             tag  id  and, by tag: a second id, or thread:4, or thread:4 and frame or trace:4
 * </pre>
 */
final class HeapRecords {
  static final int JNI_GLOBAL = 0x01;
  static final int JNI_LOCAL = 0x02;
  static final int JAVA_FRAME = 0x03;
  static final int NATIVE_STACK = 0x04;
  static final int SYSTEM_CLASS = 0x05;
  static final int THREAD_BLOCK = 0x06;
  static final int MONITOR = 0x07;
  static final int THREAD = 0x08;
  static final int UNKNOWN_ROOT = 0xFF;
  static final int CLASS = 0x20;
  static final int INSTANCE = 0x21;
  static final int OBJECT_ARRAY = 0x22;
  static final int PRIMITIVE_ARRAY = 0x23;

  /** Receives a record that lies within its segment. */
  interface Visitor {
    void visit(int tag, long at) throws IOException;
  }

  private final DumpFile file;
  private final int idBytes;

  HeapRecords(DumpFile file) {
    this.file = file;
    idBytes = file.idBytes();
  }

  static boolean isRoot(int tag) {
    return tag < CLASS || tag == UNKNOWN_ROOT;
  }

  void forEach(Visitor visitor) throws IOException {
    file.forEachRecord(
        (tag, body, end) -> {
          if (DumpFile.hasObjects(tag)) {
            forEachIn(body, end, visitor);
          }
        });
  }

  private void forEachIn(long start, long end, Visitor visitor) throws IOException {
    for (long at = start; at < end; ) {
      int tag = file.u1(at);
      long next;
      try {
        next = endOf(tag, at, end);
      } catch (CorruptDumpException e) {
        if (file.isCutShort() && end == file.size()) {
          return;
        }
        throw e;
      }
      visitor.visit(tag, at);
      at = next;
    }
  }

  private long endOf(int tag, long at, long end) throws CorruptDumpException {
    if (tag != INSTANCE && tag != OBJECT_ARRAY && tag != PRIMITIVE_ARRAY) {
      return endOfClassOrRoot(tag, at, end);
    }
    long values = file.skip(at, (tag == PRIMITIVE_ARRAY ? primitives(at) : values(at)) - at, end);
    if (tag == INSTANCE) {
      return file.skip(values, instanceBytes(at), end);
    }
    int length = length(at);
    if (length < 0) {
      throw file.corrupt(at, "an array has a negative length");
    }
    int elementBytes = tag == OBJECT_ARRAY ? idBytes : primitiveType(at).bytes(idBytes);
    return file.skip(values, (long) length * elementBytes, end);
  }

  private long endOfClassOrRoot(int tag, long at, long end) throws CorruptDumpException {
    return switch (tag) {
      case CLASS -> ClassRecord.read(file, at, end).end();
      case UNKNOWN_ROOT, SYSTEM_CLASS, MONITOR -> file.skip(at, 1L + idBytes, end);
      case NATIVE_STACK, THREAD_BLOCK -> file.skip(at, 1L + idBytes + 4, end);
      case JNI_LOCAL, JAVA_FRAME, THREAD -> file.skip(at, 1L + idBytes + 8, end);
      case JNI_GLOBAL -> file.skip(at, 1L + idBytes + idBytes, end);
      default -> throw file.corrupt(at, "unknown heap record tag 0x" + Integer.toHexString(tag));
    };
  }

  long id(long at) {
    return file.id(at + 1);
  }

  long instanceClassId(long at) {
    return file.id(at + 1 + idBytes + 4);
  }

  long instanceBytes(long at) {
    return file.u4(values(at) - 4);
  }

  long endOfInstance(long at) {
    return values(at) + instanceBytes(at);
  }

  long arrayClassId(long at) {
    return file.id(values(at) - idBytes);
  }

  int length(long at) {
    return (int) file.u4(at + 1 + idBytes + 4);
  }

  BasicType primitiveType(long at) throws CorruptDumpException {
    return file.type(primitives(at) - 1);
  }

  /** Where an instance's fields or an object array's elements start. */
  long values(long at) {
    return at + 1 + 8 + 2L * idBytes;
  }

  /** Where a primitive array's elements start. */
  long primitives(long at) {
    return at + 1 + idBytes + 8 + 1;
  }

  long threadSerial(long root) {
    return file.u4(root + 1 + idBytes);
  }

  /** A local's depth in its thread's stack, or the serial number of a thread's stack trace. */
  long frameOrTrace(long root) {
    return file.u4(root + 1 + idBytes + 4);
  }
}
