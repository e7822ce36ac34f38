package io.leakchaser.benchmarks;

import io.leakchaser.Transaction;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Serves 2,000 requests a second under the agent, and prints the agent's cost every two minutes.
 */
public final class Soak {
  private static final int BATCH = 20;
  private static final long NANOS_FOR_A_BATCH = 10_000_000;
  private static final int CACHED = 20_000;

  /** An automatic check puts off what only the main method holds. */
  private static final List<Soak> RUNNING = new ArrayList<>();

  private record Order(int number, List<String> lines) {}

  private final Map<Integer, Order> cache = new HashMap<>();
  private final List<Order> audit = new ArrayList<>();
  private final boolean leaking;

  private Soak(boolean leaking) {
    this.leaking = leaking;
  }

  public static void main(String[] arguments) throws JMException {
    // The agent registers its MBean only once JMX runs.
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    Soak soak = new Soak(arguments[0].equals("leaking"));
    RUNNING.add(soak);
    long started = System.nanoTime();
    long longestGap = 0;
    int requests = 0;
    for (int minute = 2; minute <= Integer.parseInt(arguments[1]); minute += 2) {
      while (System.nanoTime() - started < TimeUnit.MINUTES.toNanos(minute)) {
        long before = System.nanoTime();
        for (int i = 0; i < BATCH; i++) {
          soak.serve(requests++);
        }
        LockSupport.parkNanos(before + NANOS_FOR_A_BATCH - System.nanoTime());
        longestGap = Math.max(longestGap, System.nanoTime() - before);
      }
      print(server, minute, requests, longestGap);
    }
  }

  @Transaction
  private void serve(int number) {
    Order order =
        new Order(number, IntStream.range(0, 8).mapToObj(line -> number + "/" + line).toList());
    cache.put(number, order);
    cache.remove(number - CACHED);
    if (leaking && number % 20 == 0) {
      audit.add(order);
    }
  }

  private static void print(MBeanServer server, int minute, int requests, long longestGap)
      throws JMException {
    ObjectName agent = new ObjectName("io.leakchaser:type=Agent");
    double paused =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> !collector.getName().endsWith("Cycles"))
            .mapToDouble(collector -> collector.getCollectionTime() / 1e3)
            .sum();
    double checking = (Double) server.getAttribute(agent, "CheckSeconds");
    System.out.printf(
        Locale.ROOT,
        "minute %2d: %,d requests, %,d records, %s findings, %s checks taking %.2f%% of the time, all collector pauses %.2f%%, longest stall %d ms%n",
        minute,
        requests,
        (Long) server.getAttribute(agent, "TrackedObjects"),
        server.getAttribute(agent, "Findings"),
        server.getAttribute(agent, "Checks"),
        100 * checking / (60 * minute),
        100 * paused / (60 * minute),
        longestGap / 1_000_000);
  }
}
