package io.leakchaser.agent.options;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Finds the word that was probably meant. */
public final class Spelling {
  private Spelling() {}

  public static String nearest(String typed, List<String> words) {
    String lower = typed.toLowerCase(Locale.ROOT);
    return Collections.max(
        words, Comparator.comparingDouble(word -> likeness(lower, word.toLowerCase(Locale.ROOT))));
  }

  /** The share of letters that both have in order. By edit distance, "stale" would be "share". */
  private static double likeness(String from, String to) {
    int[][] common = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i < from.length(); i++) {
      for (int j = 0; j < to.length(); j++) {
        common[i + 1][j + 1] =
            from.charAt(i) == to.charAt(j)
                ? common[i][j] + 1
                : Math.max(common[i][j + 1], common[i + 1][j]);
      }
    }
    return 2.0 * common[from.length()][to.length()] / (from.length() + to.length());
  }
}
