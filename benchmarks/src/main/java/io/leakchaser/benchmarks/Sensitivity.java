package io.leakchaser.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Counts how often the default finds a leak of each size, among more and more garbage. */
public final class Sensitivity {
  private static final int RUNS = 5;
  private static final List<Integer> GARBAGE_MEGABYTES = List.of(128, 1_024, 16_384);
  private static final List<Integer> LEAK_KILOBYTES = List.of(64, 256, 1_024, 4_096, 16_384);

  private Sensitivity() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    for (int garbage : GARBAGE_MEGABYTES) {
      List<String> holders = new ArrayList<>();
      for (int run = 0; run < RUNS; run++) {
        holders.addAll(holdersFound(arguments[0], garbage));
      }
      System.out.printf(Locale.ROOT, "%,d MB of garbage, found in so many of %d:", garbage, RUNS);
      for (int leak : LEAK_KILOBYTES) {
        String holder = SensitivityStep.class.getName() + "$Kb" + leak + ".kept";
        System.out.printf(
            Locale.ROOT, "  %,d KB: %d", leak, Collections.frequency(holders, holder));
      }
      System.out.println();
    }
  }

  private static List<String> holdersFound(String agent, int garbage)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-javaagent:" + agent + "=exitCheck=off",
                "-cp",
                System.getProperty("java.class.path"),
                SensitivityStep.class.getName(),
                Integer.toString(garbage))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<String> holders = process.inputReader(StandardCharsets.UTF_8).lines().toList();
    if (process.waitFor() != 0) {
      throw new IOException("The run with " + garbage + " MB of garbage failed");
    }
    return holders;
  }
}
