package io.leakchaser.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.ApiClient;
import io.leakchaser.it.programs.Item;
import io.leakchaser.it.programs.OwnApiCopy;
import io.leakchaser.it.programs.ShutdownHook;
import io.leakchaser.it.programs.TwoChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a check gives, through the API, the files and standard error. */
class ReportsIT {
  private static final String HOLDER = ApiClient.class.getName() + ".kept";
  private static final String FINDING = "finding: escape 1 " + Item.class.getName() + " " + HOLDER;

  @Test
  void theApiTheTextAndTheJsonTellOfTheSameFinding() {
    Run run = Jvm.running(ApiClient.class).run();
    JsonReport report = run.completeReport();
    String id = report.heldBy(HOLDER).id();

    assertThat(report.schema()).isEqualTo(1);
    assertThat(run.stdout())
        .contains("active: true", "status: complete", FINDING)
        .containsSubsequence("thrown: ", id, HOLDER);
    assertThat(run.stderr())
        .contains(id, HOLDER, ApiClient.class.getName() + ".main(ApiClient.java:");
  }

  @Test
  void assertNoLeaksPassesWhenThereAreNone() {
    Run run = Jvm.running(ApiClient.class, "fixed").run();

    assertThat(run.stdout().lines())
        .as("%s", run)
        .containsExactly("active: true", "status: complete");
  }

  @Test
  void withoutTheAgentNothingIsCheckedAndAssertNoLeaksSaysSo() {
    Run run = Jvm.running(ApiClient.class).withoutAgent().run();

    assertThat(run.stdout())
        .contains("active: false", "status: inactive", "thrown: ")
        .doesNotContain("finding: ");
    assertThat(run.stderr()).isEmpty();
  }

  @Test
  void anApplicationMayBringItsOwnCopyOfTheApi() {
    Run run = Jvm.running(OwnApiCopy.class, Project.API_JAR.toString()).run();

    assertThat(run.stdout()).as("%s", run).contains("active: true", FINDING);
  }

  @Test
  void aReportStatesThePresentAndLeavesNoDataBehind() throws IOException {
    Run run = Jvm.running(TwoChecks.class).run();

    assertThat(run.report("first.json").heldBy(TwoChecks.class.getName() + ".kept").count())
        .isEqualTo(1);
    assertThat(run.completeReport().findings()).isEmpty();
    // The folder holds the output, both reports and the JVM's temporary files.
    try (Stream<Path> files = Files.walk(run.folder())) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(
              file ->
                  assertThat(file)
                      .content(ISO_8859_1)
                      .withFailMessage("%s holds the application's data", file)
                      .doesNotContain(TwoChecks.SECRET));
    }
  }

  @Test
  void theCheckAtExitComesBeforeTheApplicationsHooksAndKeepsItsExitCode() {
    Run run = Jvm.running(ShutdownHook.class).run();

    assertThat(run.exitCode()).isEqualTo(7);
    assertThat(run.stdout()).contains("torn down");
    assertThat(run.report().heldBy(ShutdownHook.class.getName() + ".kept").kind())
        .isEqualTo("assertion");
  }
}
