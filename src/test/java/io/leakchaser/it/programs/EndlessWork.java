package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * A consumer's loop is one transaction that never ends, and only its local variable has the
 * handler.
 */
public final class EndlessWork {
  public static final class Handler {
    final List<Item> retries = new ArrayList<>();
  }

  public static void main(String[] args) throws InterruptedException {
    Threads.start(EndlessWork::consume).join();
  }

  @Transaction
  static void consume() {
    Handler handler = new Handler();
    for (int i = 0; i < 50_000; i++) {
      handler.retries.add(new Item());
      if (i % 50 == 0) {
        LockSupport.parkNanos(1_000_000);
      }
    }
    try {
      Checks.last();
    } finally {
      Reference.reachabilityFence(handler);
    }
  }
}
