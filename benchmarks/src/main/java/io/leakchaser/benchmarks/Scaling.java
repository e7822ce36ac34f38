package io.leakchaser.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Times {@code analyze} on ever larger dumps, and the NetBeans library on those that it finishes in
 * minutes. The arguments are the agent's jar and, optionally, the sizes in millions of objects.
 */
public final class Scaling {
  private static final String HEAP = "-Xmx512m";
  private static final int MOST_MILLIONS_FOR_NETBEANS = 10;
  private static final int FINDINGS = 1;

  private static final int POLL_MILLIS = 20;

  /** In seconds. On a busy machine only the second says much. */
  private record Cost(double elapsed, double cpu) {}

  private Scaling() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> sizes =
        arguments.length > 1
            ? List.of(arguments).subList(1, arguments.length)
            : List.of("1", "3", "10");
    for (String millions : sizes) {
      Path folder = Files.createTempDirectory("scaling");
      try {
        measure(arguments[0], Integer.parseInt(millions), folder);
      } finally {
        try (Stream<Path> files = Files.walk(folder)) {
          for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(file);
          }
        }
      }
    }
  }

  private static void measure(String agent, int millions, Path folder)
      throws IOException, InterruptedException {
    Path dump = folder.resolve("heap.hprof");
    Path output = folder.resolve("output.txt");
    String room = "-Xmx" + (256 + 64 * millions) + "m";
    cost(step(room, "write", dump.toString(), String.valueOf(millions * 1_000_000)), 0, output);
    Cost ours = cost(List.of(HEAP, "-jar", agent, "analyze", dump.toString()), FINDINGS, output);
    if (!Files.readString(output).contains("accumulates in " + ScalingStep.HOLDER)) {
      throw new IllegalStateException("The wrong answer: " + Files.readString(output));
    }
    System.out.printf(
        Locale.ROOT,
        "%3d million objects, %,5d MB: %5.1f s, %5.1f s of CPU, which is %.2f s a million%n",
        millions,
        Files.size(dump) >> 20,
        ours.elapsed(),
        ours.cpu(),
        ours.cpu() / millions);
    if (millions <= MOST_MILLIONS_FOR_NETBEANS) {
      Cost theirs = cost(step(HEAP, "netbeans", dump.toString()), 0, output);
      System.out.printf(
          Locale.ROOT,
          "    NetBeans: %5.1f s, %.1fx ours; %5.1f s of CPU, %.1fx ours%n",
          theirs.elapsed(),
          theirs.elapsed() / ours.elapsed(),
          theirs.cpu(),
          theirs.cpu() / ours.cpu());
    }
  }

  private static List<String> step(String heap, String... arguments) {
    String classPath = System.getProperty("java.class.path");
    return Stream.concat(
            Stream.of(heap, "-cp", classPath, ScalingStep.class.getName()), Stream.of(arguments))
        .toList();
  }

  private static Cost cost(List<String> arguments, int exitCode, Path output)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    long started = System.nanoTime();
    Process process = builder.start();
    Duration cpu = Duration.ZERO;
    // A process that has ended no longer tells its CPU time.
    while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      cpu = process.info().totalCpuDuration().orElse(cpu);
    }
    if (process.exitValue() != exitCode) {
      throw new IOException("Failed: " + command + "\n" + Files.readString(output));
    }
    return new Cost((System.nanoTime() - started) / 1e9, cpu.toNanos() / 1e9);
  }
}
