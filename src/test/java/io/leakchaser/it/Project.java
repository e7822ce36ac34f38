package io.leakchaser.it;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** Where the build leaves what the tests run. */
final class Project {
  static final Path ROOT = Path.of(System.getProperty("project.root")).toAbsolutePath().normalize();
  static final Path AGENT_JAR = ROOT.resolve("agent/target/leakchaser-agent.jar");
  static final Path API_JAR = ROOT.resolve("api/target/leakchaser-api.jar");

  /** Each fork has a folder here, which is kept for reading after a failure. */
  static final Path FORKS = ROOT.resolve("src/test/target/forks");

  /** The JDK that forks run on. */
  static final Path JDK =
      Path.of(System.getProperty("leakchaser.test.jdk", System.getProperty("java.home")));

  private Project() {}

  /** The feature version of the JDK that forks run on. */
  static int jdkVersion() {
    Properties release = new Properties();
    try (Reader reader = Files.newBufferedReader(JDK.resolve("release"))) {
      release.load(reader);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Runtime.Version.parse(release.getProperty("JAVA_VERSION").replace("\"", "")).feature();
  }

  /** The jar or folder that a class came from. */
  static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
