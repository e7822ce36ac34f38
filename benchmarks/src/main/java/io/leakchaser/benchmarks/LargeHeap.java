package io.leakchaser.benchmarks;

import io.leakchaser.Transaction;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Leaks 6 MB a second beside 4 GB of small, healthy objects, and prints what finding that costs.
 * Nobody asks for a check. It runs with no agent too, for comparison, and only on Linux.
 */
public final class LargeHeap {
  private static final int PAGES = 100_000;
  private static final int ROWS_OF_A_PAGE = 1_000;
  private static final int REQUESTS_A_SECOND = 1_000;
  private static final int SECONDS = 240;
  private static final int SECONDS_OF_A_LINE = 30;

  private record Row(long key, long price, long stock) {}

  private static final List<Row[]> table = new ArrayList<>();
  private static final Map<Integer, byte[]> uploads = new HashMap<>();

  private LargeHeap() {}

  public static void main(String[] arguments) throws IOException {
    for (int page = 0; page < PAGES; page++) {
      Row[] rows = new Row[ROWS_OF_A_PAGE];
      Arrays.setAll(rows, row -> new Row(row, 0, 0));
      table.add(rows);
    }
    long longestStall = 0;
    long started = System.nanoTime();
    double used = agentSeconds();
    DoubleSummaryStatistics shares = new DoubleSummaryStatistics();
    for (int second = 1; second <= SECONDS; second++) {
      long began = System.nanoTime();
      longestStall = Math.max(longestStall, serveUntil(started + TimeUnit.SECONDS.toNanos(second)));
      double before = used;
      used = agentSeconds();
      shares.accept((used - before) / Math.max(1, (System.nanoTime() - began) / 1e9));
      if (second % SECONDS_OF_A_LINE == 0) {
        System.out.printf(
            Locale.ROOT,
            "Until %3d s the agent's threads took %.2f%% of a core, and %.0f%% in their busiest second.%n",
            second,
            100 * shares.getAverage(),
            100 * shares.getMax());
        shares = new DoubleSummaryStatistics();
      }
    }
    System.out.println("Longest stall beside the collector's: " + longestStall + " ms.");

    // Identity hashes that a walk has left would show here.
    long before = collectorMillis();
    System.gc();
    System.out.printf(
        Locale.ROOT,
        "A full collection: %d ms. The process's peak memory: %d MB.%n",
        collectorMillis() - before,
        peakMegabytes());
  }

  /** Returns the longest stall in milliseconds. */
  private static long serveUntil(long end) {
    long longest = 0;
    int target = uploads.size() + REQUESTS_A_SECOND;
    while (uploads.size() < target) {
      long began = System.nanoTime();
      long collecting = collectorMillis();
      upload();
      LockSupport.parkNanos((end - began) / (1 + target - uploads.size()));
      longest =
          Math.max(
              longest, (System.nanoTime() - began) / 1_000_000 - (collectorMillis() - collecting));
    }
    return longest;
  }

  @Transaction
  private static void upload() {
    uploads.put(uploads.size(), Arrays.copyOf(new byte[30_000], 6_000));
  }

  private static long collectorMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
        .sum();
  }

  private static double agentSeconds() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getThreadInfo(threads.getAllThreadIds()))
        .filter(Objects::nonNull)
        .filter(thread -> thread.getThreadName().startsWith("LeakChaser"))
        .mapToDouble(thread -> threads.getThreadCpuTime(thread.getThreadId()) / 1e9)
        .sum();
  }

  private static long peakMegabytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
        .sum();
  }
}
