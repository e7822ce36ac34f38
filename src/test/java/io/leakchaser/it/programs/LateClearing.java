package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Healthy weak maps whose keys live long enough to be promoted. No young collection clears them,
 * the one full collection clears the whole run's, and the maps are not used again.
 */
public final class LateClearing {
  private static final int REQUESTS = 20_000;

  static final Map<Object, byte[]> mostlyDead = new WeakHashMap<>();
  static final Map<Object, byte[]> partlyDead = new WeakHashMap<>();

  /** Its values are cleared early, which says nothing of its entries. */
  static final Map<Object, WeakReference<Object>> weakValues = new WeakHashMap<>();

  static final Object[] briefKeys = new Object[REQUESTS / 10];
  static final Object[] lastingKeys = new Object[REQUESTS * 6 / 10];
  static volatile byte[] garbage;

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < REQUESTS; i++) {
      request(i);
      if (i % 100 == 0) {
        Thread.sleep(5);
      }
    }
    System.gc();
    Thread.sleep(200);
  }

  @Transaction
  static void request(int i) {
    Object brief = new Object();
    briefKeys[i % briefKeys.length] = brief;
    mostlyDead.put(brief, new byte[500]);
    weakValues.put(brief, new WeakReference<>(new Object()));

    Object lasting = new Object();
    lastingKeys[i % lastingKeys.length] = lasting;
    partlyDead.put(lasting, new byte[500]);
    for (int part = 0; part < 20; part++) {
      garbage = new byte[1_000];
    }
  }
}
