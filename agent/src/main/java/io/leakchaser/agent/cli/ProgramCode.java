package io.leakchaser.agent.cli;

import io.leakchaser.instrumentation.causes.ClassPathReader;
import io.leakchaser.tracker.code.DumpCode;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that gives the code of a dumped program. */
final class ProgramCode {
  @Option(
      names = {"--classpath", "--class-path", "-cp"},
      paramLabel = "PATH",
      description =
          "The program's class path, as for java. Adds what its code tells of bounds and causes.")
  private @Nullable String classPath;

  /** The class files are only read. None of them is loaded. */
  DumpCode.@Nullable Source code() throws Failure {
    if (classPath == null) {
      return null;
    }
    List<URL> entries = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      try {
        add(entry.strip(), entries);
      } catch (IOException e) {
        throw new Failure("the class path's entry " + entry + " cannot be read: " + e);
      }
    }
    ClassLoader files =
        new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    return loaded -> new ClassPathReader(files, loaded);
  }

  private static void add(String entry, List<URL> entries) throws IOException, Failure {
    if (entry.endsWith("*")) {
      try (DirectoryStream<Path> jars =
          Files.newDirectoryStream(
              Path.of(entry.substring(0, entry.length() - 1)), "*.{jar,JAR}")) {
        for (Path jar : jars) {
          entries.add(jar.toUri().toURL());
        }
      }
    } else if (Files.exists(Path.of(entry))) {
      entries.add(Path.of(entry).toUri().toURL());
    } else {
      throw new Failure("the class path has " + entry + ", and there is no such file or folder.");
    }
  }
}
