package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * Drops objects that have aged into the old generation just before their young identifiers, which
 * young collections then clear first. Only one object is really kept.
 */
public final class AgedGarbage {
  static final List<Item> aging = new ArrayList<>();
  static Item kept;
  static byte[] garbage;

  public static void main(String[] args) {
    for (int i = 0; i < 3_000; i++) {
      aging.add(new Item());
    }
    allocateThroughCollections(4);
    dropTheAged();
    keepOne();
    allocateThroughCollections(2);
    Checks.last();
  }

  static void dropTheAged() {
    aging.forEach(item -> LeakChaser.assertDiesBefore(item, new Object()));
    aging.clear();
  }

  static void keepOne() {
    kept = new Item();
    LeakChaser.assertDiesBefore(kept, new Object());
  }

  static void allocateThroughCollections(int count) {
    long target = collections() + count;
    while (collections() < target) {
      for (int i = 0; i < 100; i++) {
        garbage = new byte[10_000];
      }
    }
  }

  static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(collector -> !collector.getName().endsWith("Pauses"))
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
