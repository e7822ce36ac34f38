package io.leakchaser.it.programs;

import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Keeps the JDK's iterators, from code that is hot enough to have been optimised. */
public final class Iterators {
  public static final int REQUESTS = 50_000;

  private static final List<String> NAMES = new ArrayList<>(List.of("a", "b"));
  private static final List<Iterator<String>> kept = new ArrayList<>();
  static Iterator<String> last;

  private Iterators() {}

  public static void main(String[] arguments) {
    for (int i = 0; i < 20_000_000; i++) {
      last = open();
    }
    last = null;
    if (arguments[0].equals("check")) {
      keepOne();
    } else {
      for (int i = 0; i < REQUESTS; i++) {
        keepAnother();
      }
    }
  }

  private static Iterator<String> open() {
    return NAMES.iterator();
  }

  @Transaction(mode = Mode.CHECK)
  private static void keepOne() {
    last = open();
  }

  @Transaction
  private static void keepAnother() {
    kept.add(open());
  }
}
