package io.leakchaser.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;

/** Measures the resident memory that the agent adds and its stalls, beside a JVM without it. */
public final class Intrusion {
  private static final int[] HEAP_MEGABYTES = {256, 1 << 10, 8 << 10};

  private Intrusion() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    for (int heap : HEAP_MEGABYTES) {
      long[] without = measure(heap, "-Dplain=true");
      long[] with = measure(heap, "-javaagent:" + arguments[0] + "=interval=1s,exitCheck=off");
      System.out.printf(
          Locale.ROOT,
          "Heap of %,d MB: %d MB more are resident, of %d allowed. Stalls in the worst second: %d ms, and %d without the agent.%n",
          heap,
          (with[0] - without[0]) >> 10,
          48 + heap / 50,
          with[1],
          without[1]);
    }
  }

  private static long[] measure(int heap, String flag) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + heap + "m",
                "-Xmx" + heap + "m",
                "-XX:+AlwaysPreTouch",
                "-XX:+UseG1GC",
                flag,
                "-cp",
                System.getProperty("java.class.path"),
                IntrusionStep.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    long[] figures =
        process.inputReader(StandardCharsets.UTF_8).lines().mapToLong(Long::parseLong).toArray();
    if (process.waitFor() != 0) {
      throw new IOException("The run failed with " + flag);
    }
    return figures;
  }
}
