package io.leakchaser.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times the analysis of ever larger dumps, and the NetBeans library's on the largest. */
public final class Scaling {
  private Scaling() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("scaling");
    String dump = folder.resolve("heap.hprof").toString();
    try {
      double ours = 0;
      for (int millions : new int[] {1, 3, 10}) {
        Files.deleteIfExists(Path.of(dump));
        seconds("-Xmx2g", "write", dump, String.valueOf(millions * 1_000_000));
        ours = seconds("-Xmx256m", "ours", dump);
        System.out.printf(
            Locale.ROOT,
            "%2d million objects: %5.1f s, %.2f s a million%n",
            millions,
            ours,
            ours / millions);
      }
      double theirs = seconds("-Xmx256m", "netbeans", dump);
      System.out.printf(
          Locale.ROOT, "NetBeans on the last: %5.1f s, %.1fx ours%n", theirs, theirs / ours);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static double seconds(String heap, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            heap,
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            ScalingStep.class.getName()));
    command.addAll(List.of(arguments));
    long started = System.nanoTime();
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IOException("Failed: " + command);
    }
    return (System.nanoTime() - started) / 1e9;
  }
}
