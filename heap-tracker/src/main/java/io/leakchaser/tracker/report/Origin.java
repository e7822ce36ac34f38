package io.leakchaser.tracker.report;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a report is about.
 *
 * @param program the main class or the jar's name, without arguments, which may be secrets
 * @param time of the report, in ISO 8601
 * @param host null for a dump, as are the next two
 * @param started when the process began, in ISO 8601
 */
public record Origin(
    @Nullable String program,
    @Nullable String jvm,
    String time,
    @Nullable String host,
    @Nullable Long pid,
    @Nullable String started) {
  /** Takes the names from a JVM's system properties. */
  public static Origin of(Function<String, @Nullable String> properties, Instant time) {
    String name = properties.apply("java.vm.name");
    String version = properties.apply("java.version");
    return new Origin(
        program(properties.apply("sun.java.command"), properties.apply("java.class.path")),
        name == null || version == null ? name : name + " " + version,
        time.truncatedTo(ChronoUnit.SECONDS).toString(),
        null,
        null,
        null);
  }

  public static Origin ofThisJvm() {
    Origin named = of(System::getProperty, Instant.now());
    ProcessHandle process = ProcessHandle.current();
    return new Origin(
        named.program,
        named.jvm,
        named.time,
        HostName.read(),
        process.pid(),
        process.info().startInstant().map(Instant::toString).orElse(null));
  }

  /** The id alone does not tell: it is 1 in most containers, and again after each restart. */
  public boolean isSameProcess(Origin other) {
    return started != null
        && started.equals(other.started)
        && Objects.equals(pid, other.pid)
        && Objects.equals(host, other.host);
  }

  private static @Nullable String program(@Nullable String command, @Nullable String classPath) {
    if (command == null || command.isBlank()) {
      return null;
    }
    // With -jar the class path is the jar, whose path may have spaces.
    boolean jar =
        classPath != null && !classPath.isEmpty() && (command + " ").startsWith(classPath + " ");
    String main = jar && classPath != null ? classPath : command.strip().split(" ", 2)[0];
    return main.substring(Math.max(main.lastIndexOf('/'), main.lastIndexOf('\\')) + 1);
  }
}
