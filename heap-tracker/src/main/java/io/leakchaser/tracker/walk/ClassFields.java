package io.leakchaser.tracker.walk;

import org.jspecify.annotations.Nullable;

/** Lists a class's fields, and reads its statics. */
public interface ClassFields {
  /**
   * The fields that one class declares.
   *
   * @param sorts the first letter of each one's descriptor
   * @param keys by which statics are read, for as long as their class is loaded
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Declared(String[] names, char[] sorts, long[] keys) {}

  /** Its statics or its instance fields. Null if the class has no values yet. */
  @Nullable Declared of(Class<?> type, boolean statics);

  @Nullable Object staticReference(Class<?> type, long key);

  /** The sort is J or I. */
  long staticNumber(Class<?> type, long key, char sort);
}
