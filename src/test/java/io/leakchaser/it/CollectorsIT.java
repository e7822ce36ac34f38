package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.AgedGarbage;
import io.leakchaser.it.programs.ApiClient;
import io.leakchaser.it.programs.Item;
import io.leakchaser.it.programs.LargeGarbage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Garbage that has aged is never reported, and the one real violation always is. */
class CollectorsIT {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+UseG1GC",
        "-XX:+UseParallelGC",
        "-XX:+UseSerialGC",
        "-XX:+UseZGC",
        "-XX:+UseShenandoahGC",
        "-XX:+UseG1GC -XX:+DisableExplicitGC",
        "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent"
      })
  void agedGarbageIsNoFinding(String flags) {
    JsonReport report =
        run(Jvm.running(AgedGarbage.class).flags(flags.split(" "))).completeReport();

    assertThat(report.findings())
        .extracting(Finding::holder, Finding::count)
        .containsExactly(tuple(AgedGarbage.class.getName() + ".kept", 1L));
  }

  @Test
  void samplesPinLittleGarbageUnderGenerationalZgcAndStillShowALeakBesideIt() {
    assumeTrue(Project.jdkVersion() >= 23, "ZGC is not generational by default");

    Run run =
        Jvm.running(LargeGarbage.class)
            .flags(
                "-XX:+UseZGC", "-XX:+ZCollectionIntervalOnly", "-XX:ZCollectionIntervalMinor=0.1")
            .run();

    assertThat(Integer.parseInt(run.stdout().strip())).isLessThan(150);
    assertThat(run.completeReport().findings())
        .extracting(Finding::holder)
        .containsExactly(LargeGarbage.class.getName() + ".kept");
  }

  @Test
  void withDumpsForbiddenTheReportIsPartialAndNamesNoHolder() {
    JsonReport report = run(Jvm.running(AgedGarbage.class).options("dump=off")).report();

    assertThat(report.status()).isEqualTo("partial");
    assertThat(report.warningCodes()).contains("no-dump");
    assertThat(report.findings())
        .extracting(Finding::className, Finding::holder, Finding::count)
        .containsExactly(tuple(Item.class.getName(), null, 1L));
  }

  @Test
  void withNeitherADumpNorACollectionTheReportSaysThatNothingWasChecked() {
    JsonReport report =
        run(Jvm.running(ApiClient.class)
                .options("dump=off")
                .flags("-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xmx2g"))
            .report();

    assertThat(report.status()).isIn("partial", "failed");
    assertThat(report.warningCodes()).contains("no-collection");
    assertThat(report.findings()).isEmpty();
  }

  private static Run run(Jvm jvm) {
    Run run = jvm.flags("-Xmn16m", "-XX:MaxTenuringThreshold=1").run();
    assumeFalse(
        run.stderr().contains("GC not supported"), "This JDK was built without that collector");
    return run;
  }
}
