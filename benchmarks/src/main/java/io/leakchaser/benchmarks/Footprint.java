package io.leakchaser.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Measures the agent's heap: what is in use with it, less what is without it, under each load. */
public final class Footprint {
  private static final double MB = 1 << 20;

  private Footprint() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String agent =
        "-javaagent:" + arguments[0] + "=exitCheck=off,transaction=" + Generated.PREFIX + "*#apply";
    List<Load> loads =
        arguments.length == 1
            ? List.of(Load.values())
            : Arrays.stream(arguments)
                .skip(1)
                .map(n -> Load.valueOf(n.toUpperCase(Locale.ROOT)))
                .toList();
    for (Load load : loads) {
      long[] plain = bytesInUse(load, "-Dplain=true");
      System.out.printf(
          Locale.ROOT,
          "%-12s default: %s; sampling=off: %s%n",
          load.name().toLowerCase(Locale.ROOT),
          excess(bytesInUse(load, agent), plain),
          excess(bytesInUse(load, agent + ",sampling=off"), plain));
    }
  }

  private static String excess(long[] with, long[] without) {
    int check = with.length - 1;
    long most = IntStream.range(0, check).mapToLong(i -> with[i] - without[i]).max().orElseThrow();
    return String.format(
        Locale.ROOT,
        "%5.1f MB, %5.1f MB in a check",
        most / MB,
        (with[check] - without[check]) / MB);
  }

  private static long[] bytesInUse(Load load, String flag)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                // Otherwise a collection may leave garbage where it lies.
                "-XX:MarkSweepDeadRatio=0",
                flag,
                "-cp",
                System.getProperty("java.class.path"),
                FootprintStep.class.getName(),
                load.name())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    long[] bytes =
        process.inputReader(StandardCharsets.UTF_8).lines().mapToLong(Long::parseLong).toArray();
    if (process.waitFor() != 0) {
      throw new IOException(load + " failed with " + flag);
    }
    return bytes;
  }
}
