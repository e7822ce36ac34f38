package io.leakchaser.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Measures how long a user waits for each command and call, in a small heap and in a large one. */
public final class Waits {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final String agent;
  private final Process service;
  private final BufferedReader answers;
  private final Writer questions;

  private Waits(String agent, int objects) throws IOException {
    this.agent = agent;
    service =
        new ProcessBuilder(
                JAVA,
                "-Xmx3g",
                "-XX:+UseG1GC",
                "-cp",
                System.getProperty("java.class.path"),
                WaitsStep.class.getName(),
                String.valueOf(objects))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    answers = service.inputReader(StandardCharsets.UTF_8);
    questions = service.outputWriter(StandardCharsets.UTF_8);
  }

  public static void main(String[] arguments) throws Exception {
    for (int objects : List.of(10_000, 30_000_000)) {
      System.out.printf(Locale.ROOT, "With %,d objects:%n", objects);
      Waits waits = new Waits(arguments[0], objects);
      try {
        waits.measure();
      } finally {
        waits.service.destroyForcibly();
      }
    }
  }

  private void measure() throws Exception {
    System.out.println("  " + answers.readLine() + " entries");
    time("attach", () -> run("attach"));
    time("check, at once", () -> run("check"));
    time("check, again", () -> run("check"));
    time("LeakChaser.check()", () -> ask("check") + " found");
    time("the first CHECK transaction", () -> ask("escape") + " escaped");
    time("the next one", () -> ask("escape") + " escaped");
    time("LeakChaser.check() of the escapes", () -> ask("check") + " found");
    time("stop", () -> run("stop"));
  }

  private static void time(String what, Callable<String> step) throws Exception {
    long began = System.nanoTime();
    String outcome = step.call();
    System.out.printf(
        Locale.ROOT, "  %-35s %6.2f s, %s%n", what, (System.nanoTime() - began) / 1e9, outcome);
  }

  private String run(String command) throws IOException, InterruptedException {
    return "exit code "
        + new ProcessBuilder(JAVA, "-jar", agent, command, String.valueOf(service.pid()))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start()
            .waitFor();
  }

  private String ask(String command) throws IOException {
    questions.write(command + "\n");
    questions.flush();
    return answers.readLine();
  }
}
