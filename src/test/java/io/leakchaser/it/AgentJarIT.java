package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.examples.Logins;
import io.leakchaser.it.programs.ApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The one jar, as it is shipped. */
class AgentJarIT {
  @Test
  void nothingInItNeedsInflatingAsThatMakesTheJvmDropACollection() throws IOException {
    try (JarFile jar = new JarFile(Project.AGENT_JAR.toFile())) {
      assertThat(jar.stream()).isNotEmpty().allMatch(entry -> entry.getMethod() == JarEntry.STORED);
    }
  }

  @Test
  void worksRenamedAndMoved(@TempDir Path folder) throws IOException {
    Path jar = Files.copy(Project.AGENT_JAR, folder.resolve("some other name.jar"));

    JsonReport report = Jvm.running(ApiClient.class).agent(jar).run().completeReport();

    assertThat(report.heldBy(ApiClient.class.getName() + ".kept").kind()).isEqualTo("escape");
  }

  @Test
  void hasItsLibrariesRelocated() throws IOException {
    try (JarFile jar = new JarFile(Project.AGENT_JAR.toFile())) {
      List<String> classes =
          jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")).toList();

      assertThat(classes)
          .filteredOn(
              name -> !name.startsWith("io/leakchaser/") && !name.matches("java/lang/LeakChaser.*"))
          .isEmpty();
      for (String library : List.of("asm", "slf4j", "gson")) {
        assertThat(
                classes.stream()
                    .anyMatch(name -> name.startsWith("io/leakchaser/shaded/" + library + "/")))
            .as(library)
            .isTrue();
      }
    }
  }

  @Test
  void aHealthyRunPrintsNoJvmWarningAndAtMostOneLine() {
    Run run = Jvm.running(Logins.class, "fixed").run();

    assertThat(run.completeReport().warnings()).isEmpty();
    assertThat(run.stdout()).isEmpty();
    assertThat(run.stderr()).doesNotContainIgnoringCase("warning");
    assertThat(run.stderr().lines()).hasSizeLessThanOrEqualTo(1);
  }
}
