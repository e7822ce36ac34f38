package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.AllocationForms;
import io.leakchaser.it.programs.Contention;
import io.leakchaser.it.programs.FirstUse;
import io.leakchaser.it.programs.OpenRegions;
import io.leakchaser.it.programs.Ownership;
import io.leakchaser.it.programs.RareEscape;
import io.leakchaser.it.programs.Scenarios;
import io.leakchaser.it.programs.Sharing;
import io.leakchaser.it.programs.VirtualThreads;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Tier M. */
class CheckModeIT {
  @TestFactory
  Stream<DynamicTest> transactionsOwnWhatTheirThreadCreates() {
    JsonReport report = Jvm.running(Ownership.class).run().completeReport();
    Class<?> inJdk = Ownership.TransactionOwnsWhatTheJdkCreates.class;
    return Stream.concat(
        Expectations.of(Ownership.class, report, "escape"),
        Stream.of(
            dynamicTest(
                "ARecursiveCallCountsOnce",
                () ->
                    assertThat(report.transactions())
                        .contains(
                            count(Ownership.RecursionKeepsTheTransactionOpen.class, "descend", 2))),
            dynamicTest(
                "TransactionsOfAllThreadsAreCounted",
                () ->
                    assertThat(report.transactions())
                        .contains(
                            count(
                                Ownership.EachOfManyThreadsHasItsOwnTransactions.class,
                                "serve",
                                8_000))),
            dynamicTest(
                "AnEscapeFromAJdkSiteHasJdkFramesOnTop",
                () ->
                    assertThat(report.heldBy(inJdk.getName() + ".kept").stack().get(0))
                        .contains("java.time.Duration.")),
            dynamicTest(
                "ClosingTwiceIsNoMisuse",
                () -> assertThat(report.warningCodes()).doesNotContain("region-misuse"))));
  }

  @TestFactory
  Stream<DynamicTest> shareExemptsWhatIsCreatedInsideItAndNothingElse() {
    String share = "share=" + Sharing.MethodNamedByAnOptionExempts.class.getName() + "#cached";
    return Expectations.of(
        Sharing.class, Jvm.running(Sharing.class).options(share).run().completeReport(), "escape");
  }

  @Test
  void firstUseOfFormatStreamsRegexAndReflectionGivesNoFinding() {
    JsonReport report = Jvm.running(FirstUse.class).run().completeReport();

    assertThat(report.transactions()).containsExactly(count(FirstUse.class, "work", 1));
    assertThat(report.findings()).isEmpty();
  }

  @TestFactory
  Stream<DynamicTest> theWorkingsOfLocksCountersAndQueuesAreNoEscapes() {
    Run run =
        Jvm.running(Contention.class)
            .flags("--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED")
            .run();
    return Expectations.of(Contention.class, run.completeReport(), "escape");
  }

  @Test
  void aRegionThatIsNeverClosedHidesNoLaterTransaction() {
    JsonReport report = Jvm.running(OpenRegions.class, "forgotten").run().completeReport();

    assertThat(report.findings())
        .extracting(Finding::kind, Finding::holder, Finding::count)
        .containsExactly(tuple("escape", OpenRegions.class.getName() + ".leaked", 999L));
    assertThat(report.transactions())
        .containsExactlyInAnyOrder(
            count(OpenRegions.Server.class, "accept", 999),
            count(OpenRegions.class, "recurse", 201));
    assertThat(report.warnings("region-misuse"))
        .singleElement()
        .asString()
        .contains("#recurse keeps running inside one share");
  }

  @Test
  void beyondAThousandOpenRegionsTheReportIsPartialAndHasNoFalseEscape() {
    JsonReport report = Jvm.running(OpenRegions.class, "deep").run().report();

    assertThat(report.status()).isEqualTo("partial");
    assertThat(report.warningCodes()).contains("regions-too-deep");
    assertThat(report.findings())
        .extracting(Finding::holder)
        .containsExactly(OpenRegions.class.getName() + ".leaked");
  }

  @TestFactory
  Stream<DynamicTest> everyFormOfAllocationIsTrackedInCompiledCode() {
    Run run =
        compiled(
                Jvm.running(AllocationForms.class), AllocationForms.class.getName() + "$*::request")
            .run();
    Scenarios.of(AllocationForms.class).forEach(form -> assertOptimised(run, form, "request"));
    return Expectations.of(AllocationForms.class, run.completeReport(), "escape");
  }

  @Test
  void oneEscapeFromCompiledCopyOfIn300000IsReported() {
    Run run = compiled(Jvm.running(RareEscape.class), RareEscape.class.getName() + "::copy").run();

    assertOptimised(run, RareEscape.class, "copy");
    assertThat(run.completeReport().findings())
        .extracting(Finding::kind, Finding::holder, Finding::count)
        .containsExactly(tuple("escape", RareEscape.class.getName() + ".slots", 1L));
  }

  @Test
  void noEscapeIn300000IsSilent() {
    assertThat(Jvm.running(RareEscape.class, "fixed").run().completeReport().findings()).isEmpty();
  }

  @TestFactory
  Stream<DynamicTest> transactionsWorkOnVirtualThreads() {
    assumeTrue(Project.jdkVersion() >= 21, "Virtual threads need JDK 21");
    return Expectations.of(
        VirtualThreads.class, Jvm.running(VirtualThreads.class).run().completeReport(), "escape");
  }

  /** Has these methods compiled early, while their callers wait, and logs that it happened. */
  private static Jvm compiled(Jvm jvm, String methods) {
    return jvm.optimising()
        .flags(
            // With tiers, a busy machine may never get to the last.
            "-XX:-TieredCompilation",
            // By default, thresholds rise while the compiler's queue is long.
            "-XX:Tier4LoadFeedback=1000000",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=dontinline," + methods,
            "-XX:CompileCommand=BackgroundCompilation," + methods + ",false",
            "-XX:CompileCommand=CompileThresholdScaling," + methods + ",0.05",
            "-Xlog:jit+compilation=debug:file=compiled.txt");
  }

  private static void assertOptimised(Run run, Class<?> type, String method) {
    assertThat(run.folder().resolve("compiled.txt"))
        .content()
        .withFailMessage(
            "%s#%s did not reach the optimising compiler in %s", type.getName(), method, run)
        .contains(" " + type.getName() + "::" + method + " ");
  }

  private static JsonReport.TransactionCount count(Class<?> type, String method, long count) {
    return new JsonReport.TransactionCount(type.getName() + "#" + method, "CHECK", count);
  }
}
