package io.leakchaser.tracker.check;

import io.leakchaser.tracker.paths.StableNames;
import java.util.List;

/** Reads stack frames that have been turned into text. */
final class FrameStrings {
  private static final List<String> JDK_PACKAGES =
      List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

  private FrameStrings() {}

  static boolean isJdk(String frame) {
    return JDK_PACKAGES.stream().anyMatch(frame::startsWith);
  }

  /** The innermost method that is not the JDK's, if there is one. */
  static String origin(List<String> stack) {
    return stack.stream()
        .filter(frame -> !isJdk(frame))
        .findFirst()
        .or(() -> stack.stream().findFirst())
        .map(StableNames::method)
        .orElse("");
  }
}
