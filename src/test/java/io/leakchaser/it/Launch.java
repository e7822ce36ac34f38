package io.leakchaser.it;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A command line written out in full, for the launches that {@link Jvm} cannot describe. */
final class Launch {
  /** Whether -Dslow asks for the full-size runs. */
  static final boolean SLOW = System.getProperty("slow") != null;

  private final List<String> command = new ArrayList<>();

  private Launch() {}

  static Launch java() {
    return of(Project.JDK.resolve("bin/java"));
  }

  /** With no flag at all, which leaves the JVM's list of them null. */
  static Launch bare() {
    return new Launch().with(Project.JDK.resolve("bin/java"));
  }

  static Launch of(Path launcher) {
    return new Launch().with(launcher, "-Xmx512m", "-Djava.io.tmpdir=.");
  }

  /** The flag for our agent, reporting where {@link Run#report()} looks. */
  static String agent(String options) {
    return "-javaagent:" + Project.AGENT_JAR + "=report=report," + options;
  }

  Launch with(Object... words) {
    Stream.of(words).map(String::valueOf).forEach(command::add);
    return this;
  }

  /** Has another program, such as env, start the JVM. */
  Launch through(String... words) {
    command.addAll(0, List.of(words));
    return this;
  }

  /** Ends the flags with a class path of the program, the API and these jars. */
  Launch program(Class<?> program, List<Path> jars) {
    List<Path> all = new ArrayList<>(List.of(Project.locationOf(program), Project.API_JAR));
    all.addAll(jars);
    return with("-cp", pathOf(all), program.getName());
  }

  Launch program(Class<?> program) {
    return program(program, List.of());
  }

  static String pathOf(List<Path> entries) {
    return String.join(File.pathSeparator, entries.stream().map(Path::toString).toList());
  }

  Run run() {
    try (Fork fork = start()) {
      return fork.finish();
    }
  }

  Fork start() {
    try {
      Files.createDirectories(Project.FORKS);
      Path folder = Files.createTempDirectory(Project.FORKS, "launch-");
      return new Fork(command, folder, Duration.ofMinutes(SLOW ? 60 : 4));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
