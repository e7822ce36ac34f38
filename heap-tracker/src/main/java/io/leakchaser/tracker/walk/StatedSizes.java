package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the size that a collection of the JDK states, without calling a method of it. */
final class StatedSizes {
  private StatedSizes() {}

  static int of(Object collection, HeapField field, LiveClasses classes) {
    int number = field.number();
    long size = RawAccess.integral(collection, classes.place(number), classes.sort(number));
    if (collection instanceof ConcurrentHashMap) {
      size += contendedPart(collection, field.declarer(), classes);
    }
    return (int) Math.max(0, Math.min(Integer.MAX_VALUE, size));
  }

  /** Threads that contend for a concurrent map's count add to cells instead. */
  private static long contendedPart(Object map, HeapClass type, LiveClasses classes) {
    HeapField field = Objects.requireNonNull(type.field("counterCells", false));
    long sum = 0;
    if (RawAccess.reference(map, classes.place(field.number())) instanceof Object[] cells) {
      for (Object cell : cells) {
        sum += cell == null ? 0 : LiveFields.of(classes, cell).number("value");
      }
    }
    return sum;
  }
}
