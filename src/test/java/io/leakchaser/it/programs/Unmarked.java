package io.leakchaser.it.programs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;

/** A program that knows nothing of LeakChaser. It leaks, unless given "fixed". */
public final class Unmarked {
  public static final int REQUESTS = 20_000;

  static final Handler handler = new Orders();

  public static void main(String[] args) {
    for (int i = 0; i < REQUESTS; i++) {
      handler.handle(args.length > 0);
      handler.handle("ping");
      if (i % 10 == 0) {
        // Spreads the work over time, for judging by the clock.
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  public abstract static class Handler {
    final Deque<Item> recent = new ArrayDeque<>();

    abstract void handle(boolean fixed);

    void handle(String unused) {}
  }

  static final class Orders extends Handler {
    @Override
    void handle(boolean fixed) {
      recent.addLast(new Item());
      if (fixed && recent.size() > 500) {
        recent.removeFirst();
      }
    }
  }
}
