package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Builds the guide's snippets and the example project, outside the checkout, on the installed
 * artifacts.
 */
@EnabledIfSystemProperty(named = "slow", matches = ".*")
class ExampleProjectIT {
  /** What the usual local repository has need not be downloaded again. It is only read. */
  private static final String SETTINGS =
      """
      <settings><profiles><profile>
        <id>usual</id>
        <activation><activeByDefault>true</activeByDefault></activation>
        <repositories><repository>%1$s</repository></repositories>
        <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
      </profile></profiles></settings>
      """
          .formatted(
              "<id>usual</id><url>%s</url><releases><checksumPolicy>ignore</checksumPolicy></releases>"
                  .formatted(Path.of(System.getProperty("usual.repository")).toUri()));

  @TempDir Path project;

  @Test
  void theGuidesSnippetsAloneMakeAProjectWhoseTestsFailUntilTheLeakIsFixed() throws IOException {
    String pool = Guide.snippet("java", "public class Pool");
    write("settings.xml", SETTINGS);
    write("pom.xml", Guide.snippet("xml", "<project"));
    write("src/main/java/com/acme/Pool.java", pool);
    write("src/test/java/com/acme/PoolTest.java", Guide.snippet("java", "class PoolTest"));

    Run leaking = build();
    assertThat(leaking.exitCode()).as("%s", leaking).isNotZero();
    assertThat(leaking.stdout())
        .contains("Tests run: 2, Failures: 2, Errors: 0")
        .containsPattern("closingReleasesTheSession.*ESCAPE.*com.acme.Pool.sessions");

    write("src/main/java/com/acme/Pool.java", pool.replace("// sessions", "sessions"));

    Run fixed = build();
    assertThat(fixed.exitCode()).as("%s", fixed).isZero();
    assertThat(fixed.stdout()).contains("Tests run: 2, Failures: 0, Errors: 0");
  }

  private void write(String name, String content) throws IOException {
    Files.createDirectories(project.resolve(name).getParent());
    Files.writeString(project.resolve(name), content);
  }

  @Test
  void passesBesideJacocoAndFailsOnceTheFixIsTakenOut() throws IOException {
    copy(Guide.EXAMPLE);

    Run fixed = build();
    assertThat(fixed.exitCode()).as("%s", fixed).isZero();
    assertThat(fixed.stdout()).contains("Tests run: 2, Failures: 0, Errors: 0");
    assertThat(project.resolve("target/site/jacoco/jacoco.csv"))
        .content()
        .containsPattern(",Pool,0,[1-9]");

    Guide.takeTheFixOut(project);

    Run broken = build();
    assertThat(broken.exitCode()).as("%s", broken).isNotZero();
    assertThat(broken.stdout())
        .contains("Tests run: 2, Failures: 1, Errors: 0")
        .containsPattern("closingReleasesTheSession.*ESCAPE.*com.acme.Pool.sessions");
  }

  @Test
  void theGuidesLinesWorkWhereTheJvmForbidsAnAttach() throws IOException {
    copy(Guide.EXAMPLE);
    Path pom = project.resolve("pom.xml");
    String plugins =
        Guide.snippet("xml", "argLine")
            .replace("<argLine>", "<argLine>-XX:+DisableAttachMechanism ");
    Files.writeString(
        pom,
        Files.readString(pom)
            .replace(
                "</plugins>", "</plugins></pluginManagement><plugins>" + plugins + "</plugins>")
            .replace("<build>", "<build><pluginManagement>"));

    Run run = build();

    assertThat(run.stdout()).contains("Tests run: 2, Failures: 0, Errors: 0");
  }

  @Test
  void aSuspendingKotlinTestIsRepeated() throws IOException {
    copy(Project.ROOT.resolve("src/integrations/kotlin-project"));

    assertThat(build().stdout())
        .contains("Tests run: 2, Failures: 1, Errors: 0")
        .containsPattern("pilesUp.*LEAK.*SuspendingTest.sessions");
  }

  private void copy(Path original) throws IOException {
    Files.copy(original.resolve("pom.xml"), project.resolve("pom.xml"));
    Guide.copySources(original, project);
    Files.writeString(project.resolve("settings.xml"), SETTINGS);
  }

  /** The settings are given as global, which leaves the user's own mirrors in force. */
  private Run build() {
    return Tools.run(
        List.of(
            Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
            "--batch-mode",
            "--no-transfer-progress",
            "--file=" + project.resolve("pom.xml"),
            "--global-settings=" + project.resolve("settings.xml"),
            "-Dmaven.repo.local=" + System.getProperty("example.repository"),
            "-Djvm=" + Project.JDK.resolve("bin/java"),
            "test"));
  }
}
