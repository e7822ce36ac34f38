package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Weak references to garbage. With "fixed", the cleared ones are dropped. */
public final class DeadEntries {
  static final List<WeakReference<Item>> listeners = new ArrayList<>();

  public static void main(String[] args) throws InterruptedException {
    for (int i = 1; i <= 20_000; i++) {
      request();
      if (i % 2_000 == 0) {
        System.gc();
        // Time for the agent to notice, on a busy machine too.
        Thread.sleep(50);
        if (args.length > 0) {
          listeners.removeIf(listener -> listener.refersTo(null));
        }
      }
    }
  }

  @Transaction
  static void request() {
    listeners.add(new WeakReference<>(new Item()));
  }
}
