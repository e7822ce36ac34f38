package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.walk.NativeView.DeclaredField;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists fields where the native library is missing. Unlike the library, it loads their types. */
final class ReflectedFields {
  /** Reflection's public methods hide some of the JDK's fields, such as a class loader's. */
  private final Method unfiltered;

  ReflectedFields() {
    try {
      unfiltered = Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class);
      unfiltered.setAccessible(true);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("This JDK lists fields in an unknown way", e);
    }
  }

  /** Null if the class has no values yet, or if the type of one of its fields is absent. */
  @Nullable List<DeclaredField> of(Class<?> type) {
    if (!RawAccess.isInitialised(type)) {
      return null;
    }
    try {
      return Arrays.stream((Field[]) unfiltered.invoke(type, false))
          .map(
              field ->
                  new DeclaredField(
                      field.getName(),
                      field.getType().descriptorString(),
                      Modifier.isStatic(field.getModifiers())))
          .toList();
    } catch (ReflectiveOperationException absentType) {
      return null;
    }
  }
}
