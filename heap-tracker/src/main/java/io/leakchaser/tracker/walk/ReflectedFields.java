package io.leakchaser.tracker.walk;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists fields where the native library is missing. Unlike the library, it loads their types. */
final class ReflectedFields implements ClassFields {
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

  /** Also null if the type of one of the fields is absent. */
  @Override
  public @Nullable Declared of(Class<?> type, boolean statics) {
    if (statics && RawAccess.UNSAFE.shouldBeInitialized(type)) {
      return null;
    }
    List<Field> fields = new ArrayList<>();
    try {
      for (Field field : (Field[]) unfiltered.invoke(type, false)) {
        if (Modifier.isStatic(field.getModifiers()) == statics) {
          fields.add(field);
        }
      }
    } catch (ReflectiveOperationException absentType) {
      return null;
    }
    int count = fields.size();
    Declared declared = new Declared(new String[count], new char[count], new long[count]);
    for (int i = 0; i < count; i++) {
      Field field = fields.get(i);
      declared.names()[i] = field.getName();
      declared.sorts()[i] = field.getType().descriptorString().charAt(0);
      declared.keys()[i] = statics ? RawAccess.UNSAFE.staticFieldOffset(field) : 0;
    }
    return declared;
  }

  @Override
  public @Nullable Object staticReference(Class<?> type, long key) {
    return RawAccess.reference(type, key);
  }

  @Override
  public long staticNumber(Class<?> type, long key, char sort) {
    return RawAccess.integral(type, key, sort);
  }
}
