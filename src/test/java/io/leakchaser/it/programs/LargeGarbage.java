package io.leakchaser.it.programs;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes 300 MB of arrays that are so large that each is sampled, and leaks 6 MB at another line. It
 * prints the megabytes that ZGC's minor collections leave.
 */
public final class LargeGarbage {
  static final List<byte[]> kept = new ArrayList<>();
  static byte[] garbage;

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 3_000; i++) {
      garbage = new byte[100_000];
      kept.add(new byte[2_000]);
    }
    GarbageCollectorMXBean minor =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> collector.getName().equals("ZGC Minor Cycles"))
            .findAny()
            .orElseThrow();
    for (long until = minor.getCollectionCount() + 2; minor.getCollectionCount() < until; ) {
      Thread.sleep(10);
    }
    Runtime runtime = Runtime.getRuntime();
    System.out.println((runtime.totalMemory() - runtime.freeMemory()) >> 20);
  }
}
