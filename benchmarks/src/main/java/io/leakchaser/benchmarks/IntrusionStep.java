package io.leakchaser.benchmarks;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One JVM of {@link Intrusion}, on Linux. It fills two fifths of its heap with small objects, and
 * then serves requests that leak. It prints its peak memory in kilobytes, and the most milliseconds
 * for which it stood still in one second, less the collector's.
 */
public final class IntrusionStep {
  private static final int ROWS_OF_A_PAGE = 1_000;
  private static final int BYTES_OF_A_PAGE = 44 * ROWS_OF_A_PAGE;
  private static final int SECONDS = 25;
  private static final long MILLI = 1_000_000;
  private static final long SECOND = 1_000 * MILLI;

  private record Row(long key, long price, long stock) {}

  private static final List<GarbageCollectorMXBean> COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans();
  private static final List<Row[]> table = new ArrayList<>();
  private static final List<Row> audit = new ArrayList<>();

  static volatile Object garbage = "";

  private IntrusionStep() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    while (table.size() < Runtime.getRuntime().maxMemory() * 2 / 5 / BYTES_OF_A_PAGE) {
      Row[] rows = new Row[ROWS_OF_A_PAGE];
      Arrays.setAll(rows, row -> new Row(row, 0, 0));
      table.add(rows);
    }
    long[] stalled = new long[SECONDS];
    long started = System.nanoTime();
    for (long began = started; began - started < SECONDS * SECOND; began = System.nanoTime()) {
      long collecting = collectorMillis();
      garbage = new byte[20_000];
      audit.add(new Row(began, 0, 0));
      Thread.sleep(1);
      // The sleep itself takes up to two.
      long millis = (System.nanoTime() - began) / MILLI - 2 - (collectorMillis() - collecting);
      stalled[(int) ((began - started) / SECOND)] += Math.max(0, millis);
    }
    System.out.println(peakKilobytes());
    System.out.println(LongStream.of(stalled).max().orElseThrow());
  }

  private static long collectorMillis() {
    return COLLECTORS.stream().mapToLong(GarbageCollectorMXBean::getCollectionTime).sum();
  }

  private static long peakKilobytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
