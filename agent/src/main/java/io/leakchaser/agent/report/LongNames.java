package io.leakchaser.agent.report;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a browser wrap a long name between its parts, and not in the middle of one. */
final class LongNames {
  /** Anything shorter fits on a phone's line. */
  private static final Pattern LONG_WORD = Pattern.compile("\\S{26,}");

  /** After a dot, except that of a file's name, and before a nested class, method or file. */
  private static final Pattern JOINT =
      Pattern.compile("(?<=\\w\\.)(?!\\w+:\\d)|(?<=[\\w;])(?=[$#(])");

  private LongNames() {}

  /** The text must already be escaped for HTML. */
  static String withBreaks(String escaped) {
    return LONG_WORD
        .matcher(escaped)
        .replaceAll(
            word -> Matcher.quoteReplacement(JOINT.matcher(word.group()).replaceAll("<wbr>")));
  }
}
