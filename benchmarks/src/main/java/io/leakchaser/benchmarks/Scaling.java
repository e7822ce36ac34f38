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
import org.jspecify.annotations.Nullable;

/**
 * Times {@code analyze} on ever larger dumps, and the NetBeans library on those that it finishes in
 * minutes. The arguments are the agent's jar and, optionally, shapes and sizes in millions of
 * objects.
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
    List<Integer> sizes = new ArrayList<>();
    List<ScalingShape> shapes = new ArrayList<>();
    for (String word : List.of(arguments).subList(1, arguments.length)) {
      if (word.matches("\\d+")) {
        sizes.add(Integer.valueOf(word));
      } else {
        shapes.add(ScalingShape.named(word));
      }
    }
    for (ScalingShape shape : shapes.isEmpty() ? List.of(ScalingShape.values()) : shapes) {
      for (int millions : sizes.isEmpty() ? List.of(1, 3, 10) : sizes) {
        Path folder = Files.createTempDirectory("scaling");
        try {
          measure(arguments[0], shape, millions, folder);
        } finally {
          delete(folder);
        }
      }
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private static void measure(String agent, ScalingShape shape, int millions, Path folder)
      throws IOException, InterruptedException {
    String dump = folder.resolve("heap.hprof").toString();
    Path output = folder.resolve("output.txt");
    String room = "-Xmx" + (256 + 100 * millions) + "m";
    cost(step(room, "write", dump, shape.name(), String.valueOf(millions * 1_000_000)), 0, output);
    System.out.printf(
        Locale.ROOT,
        "%s, %d million objects, %,d MB%n",
        shape,
        millions,
        Files.size(Path.of(dump)) >> 20);
    Cost ours = cost(List.of(HEAP, "-jar", agent, "analyze", dump), FINDINGS, output);
    if (!Files.readString(output).contains("accumulates in " + shape.holder())) {
      throw new IllegalStateException("The wrong answer: " + Files.readString(output));
    }
    Cost withTree = cost(List.of(HEAP, "-jar", agent, "analyze", dump, "--tree"), FINDINGS, output);
    Cost theirs =
        millions <= MOST_MILLIONS_FOR_NETBEANS
            ? cost(step(HEAP, "netbeans", dump), 0, output)
            : null;
    print("analyze", ours, theirs);
    print("analyze --tree", withTree, theirs);
    if (theirs != null) {
      print("NetBeans", theirs, null);
    }
  }

  private static void print(String name, Cost cost, @Nullable Cost rival) {
    System.out.printf(
        Locale.ROOT, "  %-15s %5.1f s, %5.1f s of CPU", name, cost.elapsed(), cost.cpu());
    if (rival != null) {
      System.out.printf(
          Locale.ROOT,
          "; NetBeans takes %.1fx as long, and %.1fx the CPU",
          rival.elapsed() / cost.elapsed(),
          rival.cpu() / cost.cpu());
    }
    System.out.println();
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
