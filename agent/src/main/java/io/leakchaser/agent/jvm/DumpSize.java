package io.leakchaser.agent.jvm;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Estimates the disk space that a heap dump and its reader's tables take. */
final class DumpSize {
  /** For a heap of nothing but tiny objects. One of large arrays takes a quarter of this. */
  private static final int MOST_FOR_EACH_HEAP_BYTE = 4;

  /** A dump's header of an object, and the reader's entries for it. */
  private static final int FOR_EACH_OBJECT = 25 + 32;

  /** The smallest header in a heap. */
  private static final int HEAP_HEADER = 8;

  /** The names of classes, fields and methods, which are not in the heap. */
  private static final int NAMES_FOR_EACH_CLASS = 2_000;

  /** As in "3: 1204 96320 [Ljava.lang.Object; (java.base@17)". */
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\s*\\d+:\\s+(\\d+)\\s+(\\d+)\\s+(\\S+)");

  private DumpSize() {}

  static long atWorst(long heapBytes) {
    return heapBytes * MOST_FOR_EACH_HEAP_BYTE;
  }

  /** From what {@code GC.class_histogram} prints. */
  static long of(String histogram) {
    long size = 0;
    for (Matcher row = ROW.matcher(histogram); row.find(); ) {
      long objects = Long.parseLong(row.group(1));
      long contents = Long.parseLong(row.group(2)) - objects * HEAP_HEADER;
      String type = row.group(3);
      // Any other field may be a compressed reference, which a dump writes twice as wide.
      boolean isPrimitiveArray = type.length() == 2 && type.startsWith("[");
      size += objects * FOR_EACH_OBJECT + (isPrimitiveArray ? contents : 2 * contents);
      size += type.equals("java.lang.Class") ? objects * NAMES_FOR_EACH_CLASS : 0;
    }
    return size;
  }
}
