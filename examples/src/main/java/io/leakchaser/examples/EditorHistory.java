package io.leakchaser.examples;

import io.leakchaser.Transaction;
import java.util.ArrayList;
import java.util.List;

/** After the Eclipse diff case: the navigation history keeps the input of every closed editor. */
public final class EditorHistory {
  private static final History history = new History();

  private EditorHistory() {}

  public static void main(String[] args) {
    boolean fixed = Arguments.isFixed(args);
    for (int revision = 0; revision < 5_000; revision++) {
      compare(revision, fixed);
    }
  }

  @Transaction
  private static void compare(int revision, boolean fixed) {
    CompareInput input = new CompareInput(revision, "+ a changed line\n".repeat(50));
    history.inputs.add(input);
    // The editor closes here.
    if (fixed) {
      history.inputs.remove(input);
    }
  }

  record CompareInput(int revision, String differences) {}

  static final class History {
    final List<CompareInput> inputs = new ArrayList<>();
  }
}
