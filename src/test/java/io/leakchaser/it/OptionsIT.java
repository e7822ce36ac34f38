package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.Hello;
import io.leakchaser.it.programs.KnownLeak;
import io.leakchaser.it.programs.Misuse;
import io.leakchaser.it.programs.Obedient;
import io.leakchaser.it.programs.Obstructor;
import io.leakchaser.it.programs.Unmarked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Options, and bad input of every kind. */
class OptionsIT {
  @Test
  void aPatternCoversOverloadsAndOverridesAndWarnsIfItNeverMatches() {
    String handler = Unmarked.Handler.class.getName();
    JsonReport report =
        Jvm.running(Unmarked.class)
            .options("transaction=" + handler + "#han*;com.acme.Missing#run", "sampling=off")
            .run()
            .completeReport();

    assertThat(report.transactions().stream().mapToLong(JsonReport.TransactionCount::count).sum())
        .isEqualTo(2 * Unmarked.REQUESTS);
    assertThat(report.transactions())
        .extracting(JsonReport.TransactionCount::mode)
        .containsOnly("INFER");
    assertThat(report.warnings("unmatched-pattern"))
        .singleElement()
        .asString()
        .contains("com.acme.Missing");
    Finding finding = report.heldBy(handler + ".recent");
    assertThat(finding.transaction()).endsWith("#handle");
    assertThat(finding.count()).isEqualTo(Unmarked.REQUESTS);
    assertThat(finding.estimated()).isFalse();
  }

  @Test
  void aPropertySetsAnOptionAndTheReportFolderMayNameTheProcess() {
    try (Fork fork =
        Jvm.running(Hello.class).withoutReport().flags("-Dleakchaser.report=of-%p").start()) {
      assertThat(fork.finish().report("of-" + fork.pid() + "/report.json").status())
          .isEqualTo("complete");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theReportFolderMayNameTheHost() throws IOException {
    String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();

    Run run = Jvm.running(Hello.class).withoutReport().options("report=on-%h").run();

    assertThat(run.folder().resolve("on-" + host + "/report.json"))
        .content()
        .contains("\"host\": \"" + host + "\"");
  }

  @Test
  void ignoresAddUpFromRepeatedPropertiesAndTheAgentString() {
    Run run =
        Jvm.running(KnownLeak.class, "joined")
            .flags(
                "-Dleakchaser.ignore=" + KnownLeak.HOLDER,
                "-Dleakchaser.ignore=" + KnownLeak.SECOND)
            .options("sampling=off", "exitCheck=off", "ignore=com.acme.Missing.field")
            .run();

    assertThat(run.completeReport().findings()).isEmpty();
    assertThat(run.report().notes())
        .extracting(Finding::reason)
        .contains("excused by ignore=" + KnownLeak.HOLDER, "excused by ignore=" + KnownLeak.SECOND);
    assertThat(run.report().warnings("unmatched-ignore"))
        .singleElement()
        .asString()
        .contains("com.acme.Missing");
  }

  @Test
  void theExitCodeAlsoTellsOfACheckThatFailed() {
    // With no collector and no dump, nothing can say whether an object is alive.
    Run run =
        Jvm.running(Obedient.class)
            .options("exitCode=9", "dump=off")
            .flags("-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xmx2g")
            .run();

    assertThat(run.report().findings()).isEmpty();
    assertThat(run.report().warningCodes()).contains("no-collection");
    assertThat(run.exitCode()).as("%s", run).isEqualTo(9);
  }

  @Test
  void theExitCodeAlsoTellsOfAnAgentThatCouldNotStart(@TempDir Path folder) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Obstructor.class.getName());
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    Path other = folder.resolve("other.jar");
    new JarOutputStream(Files.newOutputStream(other), manifest).close();

    Run run =
        Jvm.running(Hello.class)
            .flags("-javaagent:" + other)
            .options("sampler=hooks", "exitCode=9")
            .run();

    assertThat(run.stdout()).contains("hello");
    assertThat(run.report().warningCodes()).contains("not-started");
    assertThat(run.exitCode()).as("%s", run).isEqualTo(9);
  }

  @Test
  void theAgentStringWinsOverAProperty() {
    Run run = Jvm.running(Hello.class).flags("-Dleakchaser.report=other").run();

    assertThat(run.completeReport().findings()).isEmpty();
    assertThat(run.folder().resolve("other")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "samplng=off, samplng, sampling",
    "strict=ture, ture, true",
    "staleness=many, many, staleness"
  })
  void aWrongOptionStopsTheJvmAndNamesTheNearestValidOne(
      String option, String wrong, String valid) {
    assertRefused(Jvm.running(Hello.class).options(option).run(), wrong, valid);
  }

  @Test
  void aWrongPropertyStopsTheJvm() {
    assertRefused(
        Jvm.running(Hello.class).flags("-Dleakchaser.ignroe=x").run(), "ignroe", "ignore");
  }

  @Test
  void aReportFolderThatCannotBeWrittenIsNamed() {
    // Under a plain file, as permissions would not stop root.
    Run run = Jvm.running(Hello.class).withoutReport().options("report=command.txt/reports").run();

    assertThat(run.stderr())
        .contains(Path.of("command.txt", "reports").toString())
        .doesNotContain("\tat ", "FATAL ERROR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out-of-order", "other-thread"})
  void aMisusedRegionGivesAWarningAndLaterTransactionsStillWork(String misuse) {
    Run run = Jvm.running(Misuse.class, misuse).run();

    assertThat(run.exitCode()).as("%s", run).isZero();
    assertThat(run.report().warningCodes()).contains("region-misuse");
    assertThat(run.report().findings())
        .extracting(Finding::holder)
        .containsExactly(Misuse.class.getName() + ".kept");
  }

  @Test
  void aNullArgumentThrowsAtOnceAndLeavesNoRegionOpen() {
    Run run = Jvm.running(Misuse.class, "null").run();

    assertThat(run.stdout().lines())
        .hasSize(8)
        .allMatch(line -> line.startsWith("rejected: ") && !line.equals("rejected: null"));
    assertThat(run.completeReport().findings())
        .extracting(Finding::holder)
        .containsExactly(Misuse.class.getName() + ".kept");
  }

  private static void assertRefused(Run run, String wrong, String valid) {
    assertThat(run.exitCode()).as("%s", run).isNotZero();
    assertThat(run.stderr()).contains(wrong, valid);
    assertThat(run.stdout() + run.stderr()).doesNotContain("hello", "\tat ", "FATAL ERROR");
  }
}
