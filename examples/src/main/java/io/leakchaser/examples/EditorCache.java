package io.leakchaser.examples;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Region;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * After the Eclipse editor case: a cache that looks like a leak. CHECK reports its layouts, as they
 * outlive their editors. The program is right, so the fix is to ask another question: INFER shows
 * that the cache is bounded, in a note.
 */
public final class EditorCache {
  private static final int CAPACITY = 50;
  private static final Deque<Layout> layouts = new ArrayDeque<>(CAPACITY);

  private EditorCache() {}

  public static void main(String[] args) {
    Mode mode = Arguments.isFixed(args) ? Mode.INFER : Mode.CHECK;
    for (int file = 0; file < 5_000; file++) {
      open(new Editor(file), mode);
    }
  }

  private static void open(Editor editor, Mode mode) {
    try (Region region = LeakChaser.transaction(editor, mode)) {
      if (layouts.size() == CAPACITY) {
        layouts.removeFirst();
      }
      layouts.addLast(new Layout(editor.file(), "a line of text\n".repeat(500)));
    }
  }

  record Editor(int file) {}

  record Layout(int file, String text) {}
}
