package io.leakchaser.it.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A job that leaks all of the little that it allocates, until the input ends. */
public final class QuietJob {
  public static final String HOLDER = QuietJob.class.getName() + ".receipts";

  static final List<byte[]> receipts = new ArrayList<>();

  @SuppressWarnings("FutureReturnValueIgnored") // The job runs until the JVM halts.
  public static void main(String[] args) throws Exception {
    Executors.newSingleThreadScheduledExecutor()
        .scheduleAtFixedRate(() -> receipts.add(new byte[500]), 0, 2, TimeUnit.MILLISECONDS);
    System.out.println("working");
    System.in.read();
    Runtime.getRuntime().halt(0);
  }
}
