package io.leakchaser.tracker.report;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A frame of a stack in a dump.
 *
 * @param at as an exception prints it
 * @param folded how many frames after it are left out, as each repeats one from further up
 * @param bytes what it and those frames retain; zero where that was not measured
 */
public record StackFrame(String at, int folded, long bytes) {
  /** A server's chain of filters repeats fewer frames in a row, and is no recursion. */
  private static final int FEWEST_FOLDED = 6;

  /** Folds recursion of any form. The bytes go by depth, as far as there are any. */
  public static List<StackFrame> fold(List<String> stack, long... bytes) {
    List<StackFrame> frames = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (int depth = 0; depth < stack.size(); ) {
      seen.add(stack.get(depth));
      List<String> outer = stack.subList(depth + 1, stack.size());
      int repeats = (int) outer.stream().takeWhile(seen::contains).count();
      int folded = repeats < FEWEST_FOLDED ? 0 : repeats;
      long sum = 0;
      for (int i = depth; i <= depth + folded && i < bytes.length; i++) {
        sum += bytes[i];
      }
      frames.add(new StackFrame(stack.get(depth), folded, sum));
      depth += 1 + folded;
    }
    return frames;
  }
}
