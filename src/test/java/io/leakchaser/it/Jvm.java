package io.leakchaser.it;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Describes a JVM to fork: by default under the agent, in a new working folder, reporting to
 * "report" there.
 *
 * <pre>{@code
 * Run run = Jvm.running(Logins.class, "fixed").options("sampling=off").flags("-XX:+UseZGC").run();
 * assertThat(run.completeReport().findings()).isEmpty();
 * }</pre>
 */
final class Jvm {
  private final Class<?> program;
  private final List<String> arguments;
  private final List<String> options = new ArrayList<>();
  // Most forks end before the optimising compiler would repay its time.
  private final List<String> flags =
      new ArrayList<>(List.of("-Xmx512m", "-Djava.io.tmpdir=.", "-XX:TieredStopAtLevel=1"));
  private final List<Path> classPath = new ArrayList<>();
  private Optional<Path> agent = Optional.of(Project.AGENT_JAR);
  private Optional<String> report = Optional.of("report");
  private Duration timeLimit = Duration.ofMinutes(2);

  private Jvm(Class<?> program, List<String> arguments) {
    this.program = program;
    this.arguments = arguments;
    classPath.addAll(List.of(Project.locationOf(program), Project.API_JAR));
  }

  static Jvm running(Class<?> program, String... arguments) {
    return new Jvm(program, List.of(arguments));
  }

  /** Adds agent options, each as name=value. */
  Jvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  Jvm flags(String... more) {
    flags.addAll(List.of(more));
    return this;
  }

  /** As most people start a JVM. Its list of flags is then null. */
  Jvm withNoFlags() {
    flags.clear();
    return this;
  }

  /** Lets the optimising compiler run, as it does for users. */
  Jvm optimising() {
    flags.remove("-XX:TieredStopAtLevel=1");
    return this;
  }

  /** Adds the jars of these classes to the class path. */
  Jvm libraries(Class<?>... members) {
    Stream.of(members).map(Project::locationOf).forEach(classPath::add);
    return this;
  }

  Jvm classPath(List<Path> more) {
    classPath.addAll(more);
    return this;
  }

  Jvm agent(Path jar) {
    agent = Optional.of(jar);
    return this;
  }

  Jvm withoutAgent() {
    agent = Optional.empty();
    return this;
  }

  /** Leaves the report option to the test. */
  Jvm withoutReport() {
    report = Optional.empty();
    return this;
  }

  Jvm timeLimit(Duration limit) {
    timeLimit = limit;
    return this;
  }

  /** Runs the program to its end. */
  Run run() {
    try (Fork fork = start()) {
      return fork.finish();
    }
  }

  /** Starts the program, for a test that talks to it while it runs. */
  Fork start() {
    try {
      Files.createDirectories(Project.FORKS);
      Path folder = Files.createTempDirectory(Project.FORKS, program.getSimpleName() + "-");
      return new Fork(command(), folder, timeLimit);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> command() {
    List<String> command = new ArrayList<>();
    command.add(Project.JDK.resolve("bin/java").toString());
    command.addAll(flags);
    agent.ifPresent(jar -> command.add("-javaagent:" + jar + agentString()));
    command.add("-cp");
    command.add(String.join(File.pathSeparator, classPath.stream().map(Path::toString).toList()));
    command.add(program.getName());
    command.addAll(arguments);
    return command;
  }

  private String agentString() {
    List<String> all = new ArrayList<>(options);
    report.ifPresent(folder -> all.add("report=" + folder));
    return all.isEmpty() ? "" : "=" + String.join(",", all);
  }
}
