package io.leakchaser.tracker.walk;

/**
 * The objects whose references have yet to be copied, narrowest first. An object's width is about
 * the logarithm of how many objects like it are copied before it. So when a walk has to stop, it
 * has all of the small structures and an even sample of each large one.
 */
final class Frontier {
  private static final int WIDEST = 127;

  // One queue for each width, linked by numbers plus 1.
  private final int[] heads = new int[WIDEST + 1];
  private final int[] tails = new int[WIDEST + 1];
  private final NativeInts next = new NativeInts();
  private int narrowest;

  void add(int object, int width) {
    int queue = Math.min(width, WIDEST);
    next.set(object, 0);
    if (heads[queue] == 0) {
      heads[queue] = object + 1;
    } else {
      next.set(tails[queue] - 1, object + 1);
    }
    tails[queue] = object + 1;
    narrowest = Math.min(narrowest, queue);
  }

  boolean isEmpty() {
    while (narrowest < WIDEST && heads[narrowest] == 0) {
      narrowest++;
    }
    return heads[narrowest] == 0;
  }

  /** The width of the next object, once {@link #isEmpty} has said that there is one. */
  int width() {
    return narrowest;
  }

  int remove() {
    int object = heads[narrowest] - 1;
    heads[narrowest] = next.get(object);
    return object;
  }

  void release() {
    next.clear();
  }
}
