package io.leakchaser.tracker.hprof;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The types of fields and array elements. */
enum BasicType {
  OBJECT(2, 'L', 0),
  BOOLEAN(4, 'Z', 1),
  CHAR(5, 'C', 2),
  FLOAT(6, 'F', 4),
  DOUBLE(7, 'D', 8),
  BYTE(8, 'B', 1),
  SHORT(9, 'S', 2),
  INT(10, 'I', 4),
  LONG(11, 'J', 8);

  private static final BasicType[] ALL = values();

  private static final @Nullable BasicType[] BY_CODE = new BasicType[1 << Byte.SIZE];

  static {
    for (BasicType type : ALL) {
      BY_CODE[type.code] = type;
    }
  }

  private final int code;
  private final char descriptor;
  private final int bytes;

  BasicType(int code, char descriptor, int bytes) {
    this.code = code;
    this.descriptor = descriptor;
    this.bytes = bytes;
  }

  static @Nullable BasicType ofCode(int code) {
    return BY_CODE[code];
  }

  static @Nullable BasicType ofDescriptor(char descriptor) {
    for (BasicType type : ALL) {
      if (type.descriptor == descriptor) {
        return type;
      }
    }
    return null;
  }

  int bytes(int referenceBytes) {
    return this == OBJECT ? referenceBytes : bytes;
  }

  String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }
}
