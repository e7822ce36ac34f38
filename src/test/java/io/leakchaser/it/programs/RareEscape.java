package io.leakchaser.it.programs;

import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.util.Arrays;

/** One array in 300,000 escapes from Arrays.copyOf, late in the run; with "fixed", none does. */
public final class RareEscape {
  static final Item[] original = new Item[4];
  static final Object[] slots = new Object[2];

  public static void main(String[] args) {
    int escaping = args.length == 0 ? 287_654 : -1;
    for (int i = 0; i < 300_000; i++) {
      // No branch, as the first use of one would send the method back to the interpreter.
      copy(Integer.signum(Math.abs(i - escaping)));
    }
    slots[1] = null;
    Checks.last();
  }

  @Transaction(mode = Mode.CHECK)
  static void copy(int slot) {
    slots[slot] = Arrays.copyOf(original, 6);
  }
}
