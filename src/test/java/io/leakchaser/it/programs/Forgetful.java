package io.leakchaser.it.programs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Three leaks with three causes, and a cache that is far from its bound. It halts with its input.
 */
public final class Forgetful {
  static final class Audit {
    static final List<long[]> entries = new ArrayList<>();

    static void note() {
      entries.add(new long[64]);
    }
  }

  static final class Checkout {
    static final Map<Integer, long[]> pending = new HashMap<>();

    static void pay(int order) {
      pending.put(order, new long[64]);
      charge(order);
      pending.remove(order);
    }

    private static void charge(int order) {
      if (order % 3 == 0) {
        throw new IllegalStateException("declined");
      }
    }
  }

  static final class Prices {
    static final List<Runnable> watchers = new ArrayList<>();

    static void quote(long[] state) {
      watchers.add(() -> state[0]++);
      watchers.remove((Runnable) () -> state[0]++);
    }
  }

  static final class Pages {
    static final Map<Integer, long[]> rendered = new HashMap<>();
    static int limit = 100_000;

    static void render(int page) {
      if (rendered.size() >= limit) {
        rendered.clear();
      }
      rendered.put(page, new long[64]);
    }
  }

  public static void main(String[] args) throws Exception {
    Threads.start(Forgetful::serve);
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  private static void serve() {
    for (int i = 0; ; i++) {
      request(i);
      LockSupport.parkNanos(3_000_000);
    }
  }

  private static void request(int number) {
    Audit.note();
    Prices.quote(new long[64]);
    Pages.render(number);
    try {
      Checkout.pay(number);
    } catch (IllegalStateException declined) {
      // The customer is told.
    }
  }
}
