package io.leakchaser.tracker.offheap;

import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.regions.Stacks;
import java.util.List;

/** Names the method that is answerable for a block, in the same way in every run. */
public final class Origins {
  /** These allocate on behalf of their callers. */
  private static final List<String> ALLOCATORS =
      List.of(
          "java.",
          "javax.",
          "jdk.",
          "sun.",
          "com.sun.",
          "io.netty.util.internal.",
          "io.netty.buffer.");

  private Origins() {}

  /** The frames from the caller of Unsafe, or of the native method, outwards. */
  public static List<String> trim(List<String> stack) {
    return stack.stream()
        .dropWhile(frame -> Stacks.isOurs(frame) || frame.contains(".misc.Unsafe."))
        .toList();
  }

  public static String of(List<String> stack) {
    List<String> frames = trim(stack);
    return frames.stream()
        .filter(frame -> ALLOCATORS.stream().noneMatch(frame::startsWith))
        .findFirst()
        .or(() -> frames.stream().findFirst())
        .map(StableNames::method)
        .orElse("");
  }
}
