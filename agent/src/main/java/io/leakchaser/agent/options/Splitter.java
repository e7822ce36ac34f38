package io.leakchaser.agent.options;

import java.util.ArrayList;
import java.util.List;

/** Cuts text at a separator as people type it: with spaces, empty parts and quotes. */
final class Splitter {
  private Splitter() {}

  /**
   * A quote counts only at the start of a part or a value, and a backslash never escapes, so
   * C:\Users\O'Brien\ is taken as it stands.
   */
  static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    boolean quoteMayOpen = true;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == separator) {
        add(text.substring(start, i), parts);
        start = i + 1;
      } else if (quoteMayOpen && isQuote(c)) {
        i = text.indexOf(c, i + 1);
        if (i < 0) {
          throw new OptionException("a quote is never closed in " + text.substring(start).strip());
        }
      }
      quoteMayOpen = c == separator || c == '=' || (quoteMayOpen && Character.isWhitespace(c));
    }
    add(text.substring(start), parts);
    return parts;
  }

  /** Takes off spaces, and one pair of quotes around the whole. */
  static String unquote(String text) {
    String bare = text.strip();
    int last = bare.length() - 1;
    boolean quoted = last > 0 && isQuote(bare.charAt(0)) && bare.indexOf(bare.charAt(0), 1) == last;
    return quoted ? bare.substring(1, last).strip() : bare;
  }

  private static void add(String part, List<String> parts) {
    String bare = unquote(part);
    if (!bare.isEmpty()) {
      parts.add(bare);
    }
  }

  private static boolean isQuote(char c) {
    return c == '"' || c == '\'';
  }
}
