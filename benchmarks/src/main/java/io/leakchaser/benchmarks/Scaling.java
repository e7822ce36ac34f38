package io.leakchaser.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Times {@code analyze} on ever larger dumps, and the NetBeans library on those that it finishes in
 * minutes. The arguments are the agent's jar and, optionally, the sizes in millions of objects.
 */
public final class Scaling {
  private static final String HEAP = "-Xmx512m";
  private static final int MOST_MILLIONS_FOR_NETBEANS = 10;
  private static final int FINDINGS = 1;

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
    seconds(step(room, "write", dump.toString(), String.valueOf(millions * 1_000_000)), 0, output);
    double ours =
        seconds(List.of(HEAP, "-jar", agent, "analyze", dump.toString()), FINDINGS, output);
    if (!Files.readString(output).contains("accumulates in " + ScalingStep.HOLDER)) {
      throw new IllegalStateException("The wrong answer: " + Files.readString(output));
    }
    System.out.printf(
        Locale.ROOT,
        "%3d million objects, %,5d MB: %5.1f s, %.2f s a million%n",
        millions,
        Files.size(dump) >> 20,
        ours,
        ours / millions);
    if (millions <= MOST_MILLIONS_FOR_NETBEANS) {
      double theirs = seconds(step(HEAP, "netbeans", dump.toString()), 0, output);
      System.out.printf(Locale.ROOT, "    NetBeans: %5.1f s, %.1fx ours%n", theirs, theirs / ours);
    }
  }

  private static List<String> step(String heap, String... arguments) {
    String classPath = System.getProperty("java.class.path");
    return Stream.concat(
            Stream.of(heap, "-cp", classPath, ScalingStep.class.getName()), Stream.of(arguments))
        .toList();
  }

  private static double seconds(List<String> arguments, int exitCode, Path output)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(arguments);
    ProcessBuilder process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    long started = System.nanoTime();
    if (process.start().waitFor() != exitCode) {
      throw new IOException("Failed: " + command + "\n" + Files.readString(output));
    }
    return (System.nanoTime() - started) / 1e9;
  }
}
