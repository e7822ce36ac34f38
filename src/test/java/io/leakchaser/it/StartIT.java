package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.it.programs.FutureClass;
import io.leakchaser.it.programs.KnownLeak;
import io.leakchaser.it.programs.Obedient;
import io.leakchaser.it.programs.Obstructor;
import io.leakchaser.it.programs.QuietJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Unusual ways and places to be started. */
class StartIT {
  @Test
  void givenTwiceItRunsOnceAndAddsNoThreadToTheApplicationsGroup() {
    Run run =
        Launch.java()
            .with(Launch.agent(""), Launch.agent("ignore=" + Obedient.HOLDER))
            .program(Obedient.class)
            .with("count-threads")
            .run();
    assertFindsTheLeak(run);
    assertThat(run.stderr()).containsOnlyOnce("already running");
    assertThat(run.report().transactions()).singleElement().matches(type -> type.count() == 1);
    assertThat(run.stdout().lines()).contains("threads 1");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It sets the variables with env")
  void theChildInheritsNoOptionsFromTheEnvironment() {
    // A child that inherited any of these would not start, as it chooses another collector.
    String collector = "=-XX:+UseParallelGC";
    Run run =
        Launch.java()
            .through(
                "env",
                "JAVA_TOOL_OPTIONS" + collector + " '" + Launch.agent("") + "'",
                "JDK_JAVA_OPTIONS" + collector,
                "_JAVA_OPTIONS" + collector)
            .program(Obedient.class)
            .run();
    assertFindsTheLeak(run);
  }

  @Test
  void whenTheSelfTestFailsItSaysWhyAndStandsAside(@TempDir Path folder) throws IOException {
    Path other = obstructor(folder);

    Run run =
        Launch.java()
            .with("-javaagent:" + other, Launch.agent("sampler=hooks"))
            .program(Obedient.class)
            .with("check")
            .run();
    assertThat(run.exitCode()).as("%s", run).isEqualTo(Obedient.EXIT_CODE);
    assertThat(run.stdout().lines()).containsExactly("check 1 inactive", "hook ran");
    assertThat(run.stderr()).contains("java.util.ArrayList could not be rewritten", "stands aside");
    assertThat(run.report().status()).isEqualTo("failed");
    assertThat(run.report().warnings("not-started"))
        .singleElement()
        .asString()
        .contains("self-test");
  }

  @Test
  void anotherAgentsObstructionOfHooksDoesNotMatterUntilTheyAreNeeded(@TempDir Path folder)
      throws IOException {
    Run run =
        Launch.java()
            .with("-javaagent:" + obstructor(folder), Launch.agent(""))
            .program(KnownLeak.class)
            .with("faster")
            .run();

    assertThat(run.completeReport().heldBy(KnownLeak.HOLDER).count()).isEqualTo(6_300);
  }

  private static Path obstructor(Path folder) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Obstructor.class.getName());
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    Path other = folder.resolve("other.jar");
    new JarOutputStream(Files.newOutputStream(other), manifest).close();
    return other;
  }

  @Test
  void aClassFileFromTheFutureIsLeftToTheJvmWithAWarning() {
    Run run = Jvm.running(FutureClass.class).run();
    assertThat(run.stdout()).isEqualTo("UnsupportedClassVersionError");
    assertThat(run.report().warningCodes()).containsExactly("class-version");
  }

  @Test
  void compactObjectHeadersAreMeasuredAsSuch() {
    assumeTrue(Project.jdkVersion() >= 25, "Compact headers need JDK 25");
    Run compact = Jvm.running(Obedient.class).flags("-XX:+UseCompactObjectHeaders").run();
    assertFindsTheLeak(compact);
    assertThat(compact.report().heldBy(Obedient.HOLDER).bytes())
        .isLessThan(Jvm.running(Obedient.class).run().report().heldBy(Obedient.HOLDER).bytes());
  }

  private static void assertFindsTheLeak(Run run) {
    assertThat(run.exitCode()).as("%s", run).isEqualTo(Obedient.EXIT_CODE);
    assertThat(run.report().status()).as("%s", run).isEqualTo("complete");
    assertThat(run.report().heldBy(Obedient.HOLDER).count()).isOne();
  }

  @Test
  void aCheckRightAfterAnAttachCountsFirst() {
    try (Fork job = Jvm.running(QuietJob.class).withoutAgent().start()) {
      job.awaitOutput("working");
      assertThat(Cli.run("attach", job.pid()).exitCode()).isZero();

      Run check = Cli.run("check", job.pid());

      assertThat(check.stdout()).contains("piles up in " + QuietJob.HOLDER);
    }
  }
}
