package io.leakchaser.it;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The libraries of the module whose tests are running, for a fork that needs them all. */
final class TestClassPath {
  private TestClassPath() {}

  static List<Path> withoutAgent() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(entry -> !entry.equals(Project.AGENT_JAR))
        .toList();
  }
}
