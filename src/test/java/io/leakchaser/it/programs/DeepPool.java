package io.leakchaser.it.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Two hundred threads wait deep in compiled frames whose objects were optimised away, and one leaks
 * through a local variable. It halts when its input ends.
 */
public final class DeepPool {
  public static final String HOLDER = Consumer.class.getName() + ".retries";

  static volatile long sum;

  private record Context(int depth, long salt) {}

  static final class Consumer {
    final List<long[]> retries = new ArrayList<>();
  }

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 20_000; i++) {
      sum = filter(30, 0);
    }
    for (int i = 0; i < 200; i++) {
      Threads.start(DeepPool::serve);
    }
    Threads.start(DeepPool::consume);
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  private static void serve() {
    while (true) {
      sum = filter(30, 200_000_000);
    }
  }

  private static long filter(int depth, long nanos) {
    Context context = new Context(depth, sum);
    if (depth == 0) {
      LockSupport.parkNanos(nanos);
      return 0;
    }
    return filter(depth - 1, nanos) + context.depth() + context.salt();
  }

  private static void consume() {
    Consumer consumer = new Consumer();
    while (true) {
      consumer.retries.add(new long[256]);
      LockSupport.parkNanos(5_000_000);
    }
  }
}
