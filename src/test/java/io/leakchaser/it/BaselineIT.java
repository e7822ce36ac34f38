package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.leakchaser.it.programs.KnownLeak;
import io.leakchaser.it.programs.NamedThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stored report says what is known, so that a build fails only for the rest. */
class BaselineIT {
  /** Reports on {@link KnownLeak}, as two earlier builds stored them. */
  private static final Path STORED = Project.ROOT.resolve("src/test/reports");

  private static final Path BASELINE = STORED.resolve("349c789.json");

  private static Jvm leaking(String variant) {
    return Jvm.running(KnownLeak.class, variant).options("sampling=off", "baseline=" + BASELINE);
  }

  @Test
  void aKnownLeakIsANoteInTheAgentTheApiAndOnTheCommandLine() {
    Run run = leaking("as-known").options("exitCode=7").run();

    assertThat(run.completeReport().findings()).isEmpty();
    assertThat(run.stdout()).contains("findings: 0");
    Run compared =
        Cli.run(
            "report", run.folder().resolve("report"), "--baseline", STORED.resolve("c34644b.json"));
    assertThat(compared.exitCode()).as("%s", compared).isZero();
    assertThat(compared.stdout()).containsPattern("NOTE .*KnownLeak.orders.*it is in the baseline");
  }

  @Test
  void aKnownLeakThatGrowsFasterFails() {
    Run run = leaking("faster").options("exitCode=7").run();

    assertThat(run.exitCode()).as("%s", run).isEqualTo(7);
    assertThat(run.stderr()).containsPattern("worse +[\\d.]+ times the baseline's rate");
  }

  @Test
  void aNewHolderOfTheSameObjectsFailsThoughTheOldOneIsKnownOrIgnored() {
    try (Fork fork =
        Jvm.running(KnownLeak.class, "mirrored").options("sampling=off", "exitCheck=off").start()) {
      fork.awaitOutput("findings: 1");

      Run checked =
          Cli.run("check", fork.pid(), "--baseline", BASELINE, "--ignore", KnownLeak.HOLDER);

      assertThat(checked.exitCode()).as("%s", checked).isEqualTo(1);
      assertThat(checked.stdout())
          .contains(
              "the baseline does not have the holder " + KnownLeak.MIRROR,
              "does not cover " + KnownLeak.MIRROR);
    }
  }

  @Test
  void aDumpsFindingsAreKnownFromItsOwnReport() throws IOException {
    Path dump =
        Jvm.running(NamedThreads.class).withoutAgent().run().folder().resolve("threads.hprof");
    Run first = Cli.run("analyze", dump, "--format=json");
    Run second = Cli.run("analyze", dump, "--baseline", first.folder().resolve("stdout.txt"));
    Files.delete(dump);

    assertThat(first.exitCode()).as("%s", first).isOne();
    assertThat(second.exitCode()).as("%s", second).isZero();
  }

  @Test
  void whatIsGoneIsListed() {
    Run run = leaking("fixed").options("exitCheck=off").run();

    assertThat(run.stderr()).containsPattern("GONE .*" + KnownLeak.HOLDER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"c34644b.json", "349c789.json"})
  void aReportOfAnEarlierBuildOpensWhole(String name) throws IOException {
    Run run = Cli.run("report", STORED.resolve(name), "--format=json");

    assertThat(run.exitCode()).as("%s", run).isZero();
    assertHasAllOf(
        JsonParser.parseString(run.stdout()),
        JsonParser.parseString(Files.readString(STORED.resolve(name))));
  }

  private static void assertHasAllOf(JsonElement read, JsonElement stored) {
    if (stored.isJsonObject()) {
      stored
          .getAsJsonObject()
          .asMap()
          .forEach((name, value) -> assertHasAllOf(read.getAsJsonObject().get(name), value));
    } else if (stored.isJsonArray()) {
      assertThat(read.getAsJsonArray())
          .zipSatisfy(stored.getAsJsonArray(), BaselineIT::assertHasAllOf);
    } else {
      assertThat(read).isEqualTo(stored);
    }
  }

  @Test
  void aBaselineThatIsNoReportStopsTheJvm() {
    Run run = Jvm.running(KnownLeak.class, "fixed").options("baseline=command.txt").run();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stderr())
        .hasLineCount(1)
        .contains("option baseline: command.txt is not a LeakChaser report");
  }
}
