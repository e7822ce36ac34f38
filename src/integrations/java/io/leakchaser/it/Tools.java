package io.leakchaser.it;

import static org.junit.jupiter.api.Assumptions.abort;

import com.google.gson.Gson;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Runs the agent's command line, and other programs. */
final class Tools {
  private Tools() {}

  static Run leakchaser(String... arguments) {
    return run(leakchaserCommand(Project.AGENT_JAR, arguments));
  }

  static List<String> leakchaserCommand(Path jar, String... arguments) {
    return Stream.concat(
            Stream.of(
                Project.JDK.resolve("bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar.toString()),
            Stream.of(arguments))
        .toList();
  }

  static JsonReport check(Shop shop) {
    Run run = leakchaser("check", shop.pid(), "--format", "json");
    if (run.stdout().isEmpty()) {
      throw new AssertionError("No report from " + run);
    }
    return new Gson().fromJson(run.stdout(), JsonReport.class);
  }

  /** Finds a program on the PATH, or skips the test. */
  static String installed(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElseGet(() -> abort(name + " is not on the PATH; .ci/run shows how to install it"));
  }

  static Run run(List<String> command) {
    try (Fork fork = start(command)) {
      return fork.finish();
    }
  }

  static Fork start(List<String> command) {
    try {
      Files.createDirectories(Project.FORKS);
      Path folder = Files.createTempDirectory(Project.FORKS, "tool-");
      return new Fork(command, folder, Duration.ofMinutes(5));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
