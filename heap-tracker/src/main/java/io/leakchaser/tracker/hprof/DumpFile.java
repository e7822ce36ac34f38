package io.leakchaser.tracker.hprof;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/** The bytes of a dump: its header, its values and its sequence of top-level records. */
final class DumpFile {
  static final int STRING = 0x01;
  static final int LOAD_CLASS = 0x02;
  static final int FRAME = 0x04;
  static final int TRACE = 0x05;
  static final int SEGMENT = 0x1C;
  static final int END = 0x2C;

  /** The whole heap in one record, with no end record after it: JDK 8's form for a small dump. */
  static final int WHOLE_HEAP = 0x0C;

  // The version that follows is 1 where the heap is one record, and 2 where it comes in segments.
  static final String MAGIC = "JAVA PROFILE 1.0.";
  private static final int ID_BYTES_AT = MAGIC.length() + 2;
  private static final int TIME_AT = ID_BYTES_AT + 4;
  private static final int HEADER_BYTES = TIME_AT + 8;
  // A tag, a time and the length of the body.
  private static final int RECORD_HEADER_BYTES = 1 + 4 + 4;

  /** Receives a record whose body lies within the file. */
  interface RecordVisitor {
    void visit(int tag, long body, long end) throws IOException;
  }

  private final Path path;
  private final MappedBytes bytes;
  private final int idBytes;
  private final boolean mayBeCutShort;
  private boolean cutShort;

  DumpFile(Path path, MappedBytes bytes, boolean mayBeCutShort) throws CorruptDumpException {
    this.path = path;
    this.bytes = bytes;
    this.mayBeCutShort = mayBeCutShort;
    if (size() < HEADER_BYTES) {
      throw truncated("inside its header");
    }
    idBytes = bytes.getInt(ID_BYTES_AT);
    if (idBytes != 4 && idBytes != 8) {
      throw corrupt(ID_BYTES_AT, "ids have " + idBytes + " bytes, not 4 or 8");
    }
  }

  /** In a dump that was cut short, the last segment ends where the file does. */
  void forEachRecord(RecordVisitor visitor) throws IOException {
    boolean ended = false;
    for (long at = HEADER_BYTES; at < size(); ) {
      int tag = u1(at);
      if (!isKnown(tag)) {
        throw corrupt(at, "unknown record tag 0x" + Integer.toHexString(tag));
      }
      if (ended && tag == SEGMENT) {
        throw corrupt(at, "objects follow the end-of-dump record");
      }
      long body = at + RECORD_HEADER_BYTES;
      if (body > size() || u4(body - 4) > size() - body || lacksLength(tag, body)) {
        endsEarly("inside the record that starts at byte " + at);
        if (hasObjects(tag) && body < size()) {
          visitor.visit(tag, body, size());
        }
        return;
      }
      ended |= tag == END || tag == WHOLE_HEAP;
      at = body + u4(body - 4);
      visitor.visit(tag, body, at);
    }
    if (!ended) {
      endsEarly("without an end-of-dump record");
    }
  }

  static boolean hasObjects(int tag) {
    return tag == SEGMENT || tag == WHOLE_HEAP;
  }

  /** JDK 8 and 11 write a zero, and come back to put in the length once the segment is done. */
  private boolean lacksLength(int tag, long body) {
    return hasObjects(tag) && u4(body - 4) == 0 && body < size() && !isKnown(u1(body));
  }

  private void endsEarly(String where) throws CorruptDumpException {
    if (!mayBeCutShort) {
      throw truncated(where);
    }
    cutShort = true;
  }

  /** Known once the records have been visited. */
  boolean isCutShort() {
    return cutShort;
  }

  long epochMillis() {
    return bytes.getLong(TIME_AT);
  }

  /** The format also has records for profilers, 0x03 to 0x0E, which say nothing of the heap. */
  private static boolean isKnown(int tag) {
    return (tag >= STRING && tag <= 0x0E) || tag == SEGMENT || tag == END;
  }

  long size() {
    return bytes.size();
  }

  int idBytes() {
    return idBytes;
  }

  int u1(long at) {
    return Byte.toUnsignedInt(bytes.getByte(at));
  }

  int u2(long at) {
    return Short.toUnsignedInt(bytes.getShort(at));
  }

  long u4(long at) {
    return Integer.toUnsignedLong(bytes.getInt(at));
  }

  long id(long at) {
    return idBytes == 8 ? bytes.getLong(at) : u4(at);
  }

  long integral(long at, BasicType type) {
    return switch (type) {
      case BOOLEAN, BYTE -> bytes.getByte(at);
      case CHAR -> u2(at);
      case SHORT -> bytes.getShort(at);
      case INT -> bytes.getInt(at);
      case LONG -> bytes.getLong(at);
      case OBJECT, FLOAT, DOUBLE ->
          throw new IllegalArgumentException("Not an integral type: " + type.keyword());
    };
  }

  BasicType type(long at) throws CorruptDumpException {
    BasicType type = BasicType.ofCode(u1(at));
    if (type == null) {
      throw corrupt(at, "unknown value type " + u1(at));
    }
    return type;
  }

  byte[] copy(long at, int length) {
    byte[] copy = new byte[length];
    for (int i = 0; i < length; i++) {
      copy[i] = bytes.getByte(at + i);
    }
    return copy;
  }

  /** How many of these bytes are left once the zeros at their end are dropped. */
  long withoutTrailingZeros(long at, long length) {
    long left = length;
    while (left >= Long.BYTES && bytes.getLong(at + left - Long.BYTES) == 0) {
      left -= Long.BYTES;
    }
    while (left > 0 && bytes.getByte(at + left - 1) == 0) {
      left--;
    }
    return left;
  }

  /**
   * Checks that {@code length} bytes from {@code at} fit before {@code end}, and steps over them.
   */
  long skip(long at, long length, long end) throws CorruptDumpException {
    if (length > end - at) {
      throw corrupt(
          at, length + " bytes are needed, but the record has only " + (end - at) + " left");
    }
    return at + length;
  }

  CorruptDumpException corrupt(long at, String problem) {
    return new CorruptDumpException(
        "The heap dump " + path + " is corrupt at byte " + at + ": " + problem);
  }

  CorruptDumpException corrupt(String problem) {
    return new CorruptDumpException("The heap dump " + path + " is corrupt: " + problem);
  }

  private CorruptDumpException truncated(String where) {
    return new CorruptDumpException(cutShortMessage() + ", " + where);
  }

  String cutShortMessage() {
    return "The heap dump "
        + path
        + " is truncated: it ends after "
        + size()
        + " bytes"
        + (isUnpacked() ? ", once unpacked" : "");
  }

  private boolean isUnpacked() {
    File given = path.toFile();
    return given.isFile() && given.length() != size();
  }

  void release() {
    bytes.release();
  }
}
