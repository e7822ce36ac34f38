package io.leakchaser;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** As {@link Bridge}, but the agent connects it only when it watches off-heap memory. */
final class GuardBridge {
  private GuardBridge() {}

  static @Nullable Map<String, Object> checkGuards() {
    return null;
  }
}
