package io.leakchaser.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.leakchaser.it.programs.ApiClient;
import io.leakchaser.it.programs.Item;
import io.leakchaser.it.programs.NamedThreads;
import io.leakchaser.it.programs.OwnApiCopy;
import io.leakchaser.it.programs.ShutdownHook;
import io.leakchaser.it.programs.TwoChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void withLogJsonEveryLineIsOneEventWithTheReportsOwnObject() throws IOException {
    Run run =
        Jvm.running(ApiClient.class)
            .options("log=json", "debug", "exitCheck=off", "ignore=<x\"\\>")
            .run();

    JsonObject report =
        JsonParser.parseString(Files.readString(run.folder().resolve("report/report.json")))
            .getAsJsonObject();
    List<JsonObject> events =
        run.stderr().lines().map(line -> JsonParser.parseString(line).getAsJsonObject()).toList();
    assertThat(events)
        .allSatisfy(
            event -> assertThat(Instant.parse(event.get("Timestamp").getAsString())).isInThePast());
    assertThat(events)
        .map(event -> event.get("SeverityText").getAsString())
        .contains("DEBUG", "INFO", "WARN");
    for (String name : List.of("finding", "warning")) {
      assertThat(events)
          .filteredOn(event -> event.get("EventName").getAsString().equals("leakchaser." + name))
          .map(event -> event.getAsJsonObject("Attributes").get(name))
          .isNotEmpty()
          .containsExactlyElementsOf(report.getAsJsonArray(name + "s"));
    }
  }

  @Test
  void aRequestInAThreadsNameReachesNoReport() throws IOException {
    Run run = Jvm.running(NamedThreads.class).options("exitCheck=off").run();
    Path dump = run.folder().resolve("threads.hprof");
    Run analysis = Cli.run("analyze", dump);
    Files.delete(dump);

    assertThat(
            List.of(
                run.stdout(),
                run.stderr(),
                analysis.stdout(),
                Files.readString(run.folder().resolve("report/report.json")),
                Files.readString(run.folder().resolve("report/report.html"))))
        .allSatisfy(text -> assertThat(text).contains("GET ").doesNotContain(NamedThreads.SECRET));
  }

  @Test
  void aStoredReportTooLargeForTheHeapGetsOneLine(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("report.json"),
            "{\"schema\": 1, \"status\": \"complete\", \"findings\": ["
                + "{},".repeat(2_000_000)
                + "{}]}");

    Run run = Launch.java().with("-Xmx32m", "-jar", Project.AGENT_JAR, "report", file).run();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stderr()).hasLineCount(1).contains("too large for this JVM's heap");
  }
}
