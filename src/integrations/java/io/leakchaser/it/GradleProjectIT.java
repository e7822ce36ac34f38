package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds the example's sources with the Gradle snippets of the guide. */
@EnabledIfSystemProperty(named = "slow", matches = ".*")
class GradleProjectIT {
  private static final String PRINTING_TEST =
      """
      class PrintingTest {
        @io.leakchaser.junit.LeakTest
        void prints() {
          System.out.println("a line");
          System.err.print("half a line");
        }

        @io.leakchaser.junit.LeakTest(repeat = 2_000)
        void printsOften() {
          System.out.println("a line");
        }
      }
      """;

  private static final String NO_ATTACH =
      "tasks.test { jvmArgs(\"-XX:+DisableAttachMechanism\") }\n";

  @TempDir Path project;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyTheTestThatLeaksFails(boolean attaches) throws IOException {
    Guide.copySources(Guide.EXAMPLE, project);
    Guide.takeTheFixOut(project);
    Files.writeString(project.resolve("src/test/java/PrintingTest.java"), PRINTING_TEST);
    Files.writeString(project.resolve("settings.gradle.kts"), "");
    Files.writeString(
        project.resolve("build.gradle.kts"),
        Guide.snippet("kotlin", "leakchaser-junit")
            + (attaches ? "" : NO_ATTACH + Guide.snippet("kotlin", "-javaagent")));

    Run run =
        Tools.run(
            List.of(
                Tools.installed("gradle"),
                "--no-daemon",
                "--warning-mode=fail",
                "--project-dir=" + project,
                "-Dmaven.repo.local=" + System.getProperty("example.repository"),
                "test"));

    assertThat(run.stderr()).as("%s", run).contains("4 tests completed, 1 failed");
    assertThat(run.stdout())
        .containsPattern(
            "(?s)closingReleasesTheSession\\(\\) FAILED.*ESCAPE.*com.acme.Pool.sessions")
        .doesNotContain("deprecated");
  }
}
