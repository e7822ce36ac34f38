package io.leakchaser.tracker.hprof;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/** The bytes of a dump: its header, its values and its sequence of top-level records. */
final class DumpFile {
  static final int STRING = 0x01;
  static final int LOAD_CLASS = 0x02;
  static final int FRAME = 0x04;
  static final int TRACE = 0x05;
  static final int SEGMENT = 0x1C;
  static final int END = 0x2C;

  private static final String MAGIC = "JAVA PROFILE 1.0.2\0";
  // The magic, the size of an id and a time stamp.
  private static final int HEADER_BYTES = MAGIC.length() + 4 + 8;
  // A tag, a time and the length of the body.
  private static final int RECORD_HEADER_BYTES = 1 + 4 + 4;

  /** Receives a record whose body lies within the file. */
  interface RecordVisitor {
    void visit(int tag, long body, long end) throws IOException;
  }

  private final Path path;
  private final MappedBytes bytes;
  private final int idBytes;

  DumpFile(Path path) throws IOException {
    this.path = path;
    try (FileChannel channel = FileChannel.open(path)) {
      bytes = new MappedBytes(channel, MapMode.READ_ONLY, ByteOrder.BIG_ENDIAN);
    }
    for (int i = 0; i < Math.min(size(), MAGIC.length()); i++) {
      if (u1(i) != MAGIC.charAt(i)) {
        throw new CorruptDumpException(
            path + " is not an uncompressed heap dump: it does not start with JAVA PROFILE 1.0.2");
      }
    }
    if (size() < HEADER_BYTES) {
      throw truncated("inside its header");
    }
    idBytes = bytes.getInt(MAGIC.length());
    if (idBytes != 4 && idBytes != 8) {
      throw corrupt(MAGIC.length(), "ids have " + idBytes + " bytes, not 4 or 8");
    }
  }

  void forEachRecord(RecordVisitor visitor) throws IOException {
    boolean ended = false;
    for (long at = HEADER_BYTES; at < size(); ) {
      long body = at + RECORD_HEADER_BYTES;
      if (body > size() || u4(body - 4) > size() - body) {
        throw truncated("inside the record that starts at byte " + at);
      }
      int tag = u1(at);
      if (!isKnown(tag)) {
        throw corrupt(at, "unknown record tag 0x" + Integer.toHexString(tag));
      }
      if (ended && tag == SEGMENT) {
        throw corrupt(at, "objects follow the end-of-dump record");
      }
      ended |= tag == END;
      at = body + u4(body - 4);
      visitor.visit(tag, body, at);
    }
    if (!ended) {
      throw truncated("without an end-of-dump record");
    }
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
    return new CorruptDumpException(
        "The heap dump " + path + " is truncated: it ends after " + size() + " bytes, " + where);
  }

  void release() {
    bytes.release();
  }
}
