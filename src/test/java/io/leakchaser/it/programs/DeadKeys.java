package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/**
 * A map that keeps the values of dead keys, and goes on long after its last full collection. With
 * "queue", the keys have a queue that nobody reads.
 */
public final class DeadKeys {
  static final Map<WeakReference<Object>, byte[]> states = new HashMap<>();

  static ReferenceQueue<Object> queue;
  static volatile byte[] garbage;

  public static void main(String[] args) throws InterruptedException {
    queue = args[0].equals("queue") ? new ReferenceQueue<>() : null;
    for (int i = 1; i <= 10_000; i++) {
      request();
      if (i % 1_000 == 0) {
        System.gc();
        Thread.sleep(50);
      }
    }
    for (int i = 1; i <= 10_000; i++) {
      request();
      for (int part = 0; part < 200; part++) {
        garbage = new byte[100];
      }
      if (i % 1_000 == 0) {
        Thread.sleep(400);
      }
    }
  }

  @Transaction
  static void request() {

    states.put(new WeakReference<>(new Object(), queue), new byte[1_000]);
  }
}
