package io.leakchaser.benchmarks;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** One JVM of {@link Waits}. It leaks slowly beside a map, and answers each line of its input. */
public final class WaitsStep {
  private static final int OBJECTS_OF_AN_ENTRY = 5;

  private record Customer(String name) {}

  private static final Map<Long, Customer> customers = new HashMap<>();
  private static final List<byte[]> receipts = new ArrayList<>();
  private static final List<Customer> escaped = new ArrayList<>();

  private WaitsStep() {}

  @SuppressWarnings("FutureReturnValueIgnored") // The job runs until the JVM exits.
  public static void main(String[] arguments) throws IOException {
    for (long id = 0; id < Long.parseLong(arguments[0]) / OBJECTS_OF_AN_ENTRY; id++) {
      customers.put(id, new Customer("customer " + id));
    }
    Executors.newSingleThreadScheduledExecutor()
        .scheduleAtFixedRate(() -> receipts.add(new byte[500]), 0, 2, TimeUnit.MILLISECONDS);
    System.out.println(customers.size());
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String command; (command = in.readLine()) != null; ) {
      System.out.println(command.equals("check") ? LeakChaser.check().findings().size() : escape());
    }
    Runtime.getRuntime().halt(0);
  }

  @Transaction(mode = Mode.CHECK)
  private static int escape() {
    escaped.add(new Customer("guest"));
    return escaped.size();
  }
}
