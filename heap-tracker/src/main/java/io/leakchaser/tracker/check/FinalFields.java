package io.leakchaser.tracker.check;

import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Tells whether a field is final, which a snapshot does not record. */
final class FinalFields {
  private FinalFields() {}

  /** False if neither the application's loader nor that of a nearby object has the class. */
  static boolean isFinal(String className, String field, @Nullable Object nearby) {
    ClassLoader own = nearby == null ? null : nearby.getClass().getClassLoader();
    try {
      Class<?> type =
          Class.forName(className, false, own == null ? ClassLoader.getSystemClassLoader() : own);
      return Modifier.isFinal(type.getDeclaredField(field).getModifiers());
    } catch (ReflectiveOperationException | LinkageError e) {
      return false;
    }
  }
}
