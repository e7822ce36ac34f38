package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.StableNames;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads stack frames that have been turned into text. */
public final class FrameStrings {
  private static final List<String> JDK_PACKAGES =
      List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

  private FrameStrings() {}

  public static boolean isJdk(String frame) {
    for (String prefix : JDK_PACKAGES) {
      if (frame.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** The innermost method that is not the JDK's, if there is one. */
  public static String origin(List<String> stack) {
    for (String frame : stack) {
      if (!isJdk(frame)) {
        return StableNames.method(frame);
      }
    }
    return stack.isEmpty() ? "" : StableNames.method(stack.get(0));
  }

  /**
   * The first two parts of the package in the name of a class, field or frame, such as com.acme.
   */
  public static String vendor(String name) {
    return Stream.of(name.split("\\.", -1))
        .takeWhile(part -> !part.isEmpty() && Character.isLowerCase(part.charAt(0)))
        .limit(2)
        .collect(Collectors.joining("."));
  }
}
