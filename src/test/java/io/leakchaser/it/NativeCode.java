package io.leakchaser.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/** Builds C for the tests, or skips them where there is no gcc. */
final class NativeCode {
  private static final String IN_JAR = "io/leakchaser/agent/jvmti";

  private NativeCode() {}

  /** Compiles a file of src/test/c into a library. */
  static Path compile(String name, Path folder) throws InterruptedException {
    Path library = folder.resolve(System.mapLibraryName(name));
    Path headers = Project.JDK.resolve("include");
    run(
        Map.of(),
        "gcc",
        "-shared",
        "-fPIC",
        // JDK 17 reads a library's name after it has unloaded it, which the sanitizer would report.
        OS.LINUX.isCurrentOs() ? "-Wl,-z,nodelete" : "-g",
        "-I" + headers,
        "-I" + headers.resolve("linux"),
        "-I" + headers.resolve("darwin"),
        "-o",
        library.toString(),
        Project.ROOT.resolve("src/test/c/" + name + ".c").toString());
    return library;
  }

  /** A copy of the agent whose library was built with these variables, such as CC and CFLAGS. */
  static Path agentBuiltWith(Map<String, String> variables, Path folder)
      throws IOException, InterruptedException {
    Path built = folder.resolve("built");
    String script = Project.ROOT.resolve("agent/src/main/c/build").toString();
    run(variables, "sh", script, Project.JDK.toString(), built.toString(), "this");
    Path jar = Files.copy(Project.AGENT_JAR, folder.resolve("agent.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> entries = Files.list(zip.getPath(IN_JAR));
        Stream<Path> libraries = Files.list(built)) {
      for (Path entry : entries.filter(path -> !path.toString().endsWith(".class")).toList()) {
        Files.delete(entry);
      }
      for (Path library : libraries.toList()) {
        Files.copy(library, zip.getPath(IN_JAR, library.getFileName().toString()));
      }
    }
    return jar;
  }

  /** The address sanitizer, which must be loaded before the JVM. */
  static String sanitizerRuntime() throws InterruptedException {
    String path = run(Map.of(), "gcc", "-print-file-name=libasan.so").strip();
    assumeTrue(Path.of(path).isAbsolute(), "gcc has no address sanitizer here");
    return path;
  }

  private static String run(Map<String, String> variables, String... command)
      throws InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(variables);
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      return output;
    } catch (IOException e) {
      return abort(command[0] + " is not installed: " + e.getMessage());
    }
  }
}
