package io.leakchaser.benchmarks;

import io.leakchaser.LeakChaser;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.Objects;

/**
 * One JVM of {@link Footprint}. It prints the bytes in use after each part of a load, and last the
 * most in use during a check.
 */
public final class FootprintStep {
  private static final int PARTS = 20;
  private static final int MILLIS_BETWEEN_LOOKS = 100;

  private FootprintStep() {}

  public static void main(String[] arguments) throws InterruptedException {
    Load load = Load.valueOf(arguments[0]);
    for (int step = 1; step <= load.steps; step++) {
      load.run(step);
      if (step % (load.steps / PARTS) == 0) {
        System.out.println(bytesInUse());
      }
    }
    Thread check = new Thread(LeakChaser::check);
    check.start();
    long most = 0;
    do {
      most = Math.max(most, bytesInUse());
      check.join(MILLIS_BETWEEN_LOOKS);
    } while (check.isAlive());
    System.out.println(most);
  }

  private static long bytesInUse() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }
}
