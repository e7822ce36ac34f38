package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What docs/junit.md and the example project give a newcomer to copy. */
final class Guide {
  static final Path EXAMPLE = Project.ROOT.resolve("examples/maven-project");

  private Guide() {}

  /** The one snippet in this language that contains the text. */
  static String snippet(String language, String text) throws IOException {
    List<String> snippets =
        Pattern.compile("(?s)```" + language + "\n(.*?)```")
            .matcher(Files.readString(Project.ROOT.resolve("docs/junit.md")))
            .results()
            .map(match -> match.group(1))
            .filter(snippet -> snippet.contains(text))
            .toList();
    assertThat(snippets).hasSize(1);
    return snippets.get(0);
  }

  static void copySources(Path from, Path project) throws IOException {
    try (Stream<Path> files = Files.walk(from.resolve("src"))) {
      for (Path file : files.toList()) {
        Files.copy(file, project.resolve(from.relativize(file)));
      }
    }
  }

  static void takeTheFixOut(Path project) throws IOException {
    Path pool = project.resolve("src/main/java/com/acme/Pool.java");
    Files.writeString(pool, Files.readString(pool).replace("sessions.remove(this);", ""));
  }
}
