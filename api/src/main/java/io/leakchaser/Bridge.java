package io.leakchaser;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Does nothing until the agent replaces each body with a call to its namesake in the hook. Only JDK
 * types cross, as an application may load its own copy of this package.
 */
final class Bridge {
  private Bridge() {}

  static boolean isActive() {
    return false;
  }

  static @Nullable Object enterTransaction(
      @Nullable String name, boolean check, @Nullable Object identifier) {
    return null;
  }

  static @Nullable Object enterShare() {
    return null;
  }

  static void exitRegion(@Nullable Object token) {}

  static void assertDies(Object object, @Nullable String message) {}

  static void assertDiesBefore(Object first, Object second, @Nullable String message) {}

  static void assertDiesBeforeAlloc(Object object, Class<?> type, @Nullable String message) {}

  static @Nullable Map<String, Object> check(@Nullable Object transaction) {
    return null;
  }
}
