package io.leakchaser.examples;

import java.util.List;

/** The command line that the examples share. */
final class Arguments {
  private Arguments() {}

  /** Whether to run with the fix: the one argument allowed is {@code fixed}. */
  static boolean isFixed(String... args) {
    boolean fixed = args.length == 1 && args[0].strip().equalsIgnoreCase("fixed");
    if (!fixed && args.length > 0) {
      throw new IllegalArgumentException("Expected 'fixed' or nothing, but got " + List.of(args));
    }
    return fixed;
  }
}
