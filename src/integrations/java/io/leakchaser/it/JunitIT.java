package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.tests.MockSuite;
import com.acme.tests.OffHeapSuite;
import com.acme.tests.Suites;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The JUnit extensions with the real agent. */
class JunitIT {
  private static final String HOLDER = "com.acme.tests.Suites$Pool.sessions";
  private static final String AUTODETECT = "-Djunit.jupiter.extensions.autodetection.enabled=true";
  private static final String WATCH = "-Djunit.leakchaser.watch=true";
  private static final String FAIL = "-Djunit.leakchaser.failOnFindings=true";

  private static Jvm junit(Class<?> tests) {
    return Shop.jvm(JunitRunner.class, tests.getName()).options("exitCheck=off");
  }

  private static List<String> failures(Run run) {
    assertThat(run.stdout()).as("%s", run).contains(" JUnit Jupiter");
    return run.stdout().lines().filter(line -> !line.startsWith("SUCCESSFUL")).sorted().toList();
  }

  @Test
  void withTheAgentOnTheClassPathOnlyTheTestsThatLeakFailAndTheirMessageIsTheFinding() {
    Jvm jvm =
        junit(Suites.Single.class)
            .withNoFlags()
            .withoutAgent()
            .classPath(List.of(Project.AGENT_JAR));

    assertThat(failures(jvm.run()))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("FAILED forgetsToClose() ESCAPE").contains(HOLDER),
            line ->
                assertThat(line)
                    .startsWith("FAILED pilesUp() LEAK")
                    .contains(HOLDER, "Pool.close would remove it"));
  }

  @Test
  void aFieldOfTheTestDoesNotExcuseWhatAFixtureKeepsToo() {
    assertThat(failures(junit(Suites.Remembering.class).run()))
        .hasSize(3)
        .allSatisfy(line -> assertThat(line).startsWith("FAILED forgets").contains("in " + HOLDER));
  }

  @Test
  void aMocksRecordOfCallsNeitherFailsATestNorHidesALeak() {
    assertThat(failures(junit(MockSuite.class).run()))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("FAILED forgetsToClose() ESCAPE"),
            line -> assertThat(line).startsWith("FAILED pilesUp() LEAK"))
        .allSatisfy(line -> assertThat(line).contains("in " + HOLDER));
  }

  @Test
  void aFewRepeatsAreJudgedAsFarAsTheirCountsGoAndSaySo() {
    Run run = junit(Suites.Brief.class).run();

    assertThat(failures(run))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("FAILED leaksMany() LEAK").contains(HOLDER),
            line -> assertThat(line).startsWith("FAILED leaksOne() LEAK").contains(HOLDER));
    assertThat(run.stderr())
        .contains("#isTooShortToTell repeats too few times", "#staysHealthy repeats too few times")
        .doesNotContain("#leaksOne repeats");
  }

  @Test
  void inParallelOnlyTheGuiltyTestFails() {
    String parallel = "-Djunit.jupiter.execution.parallel.";
    Run run =
        junit(Suites.Parallel.class)
            .flags(
                parallel + "enabled=true",
                parallel + "mode.default=concurrent",
                parallel + "config.strategy=fixed",
                parallel + "config.fixed.parallelism=4")
            .run();

    assertThat(failures(run))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("FAILED guilty() ESCAPE").contains(HOLDER));
    assertThat(run.stderr()).contains("Parallel#innocent was judged on its own thread only");
  }

  @Test
  void aTestAnswersForTheTransactionsInsideItAndNotForEarlierTests() {
    assertThat(failures(junit(Suites.Nested.class).run()))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("FAILED forgetsOnce() ESCAPE").contains(HOLDER),
            line -> assertThat(line).startsWith("FAILED forgetsRarely() LEAK").contains(HOLDER));
  }

  @Test
  void aTestAnswersForAServersThreadsAndNotForATimers() {
    assertThat(failures(junit(Suites.OverHttp.class).run()))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("FAILED forgetsOnce() ESCAPE").contains(HOLDER),
            line -> assertThat(line).startsWith("FAILED pilesUp() LEAK").contains(HOLDER));
  }

  @Test
  void recordsThatOneTestLostDoNotFailTheNext() {
    assertThat(failures(junit(Suites.Overflow.class).options("memory=4m").run()))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("FAILED floods()").contains(HOLDER, "partial"));
  }

  @Test
  void offHeapFaultsFailTheTestThatMadeThemAndNoOther() {
    assertThat(failures(junit(OffHeapSuite.class).options("native=guard").run()))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("FAILED forgetsToFree() NATIVE-LEAK"),
            line ->
                assertThat(line).startsWith("FAILED overruns() CORRUPTION").contains("offset 13"));
  }

  @Test
  void whereTheJvmForbidsAnAttachEachTestFailsWithTheLinesToAdd() {
    Jvm jvm = junit(Suites.Single.class).withoutAgent().classPath(List.of(Project.AGENT_JAR));

    assertThat(failures(jvm.flags("-XX:+DisableAttachMechanism").run()))
        .hasSize(6)
        .allSatisfy(
            line ->
                assertThat(line)
                    .contains("DisableAttachMechanism", "<argLine>", "jvmArgumentProviders"));
  }

  @Test
  void anAgentThatIsGoneIsNotReplacedByOneWithoutItsOptions() {
    Jvm jvm = junit(Suites.Stopped.class).classPath(List.of(Project.AGENT_JAR));

    assertThat(failures(jvm.flags("-Dagent=" + Project.AGENT_JAR).run()))
        .satisfiesExactly(line -> assertThat(line).contains("has failed or was stopped"));
  }

  @Test
  void theWatcherReportsWhatPilesUpOverASuiteAndItsReportServesLeakTestsAsABaseline() {
    Run run = junit(Suites.Existing.class).flags(AUTODETECT, WATCH, "-Dleak=true").run();

    assertThat(failures(run)).isEmpty();
    assertThat(run.stderr()).contains("piles up in " + HOLDER);

    Jvm leakTests = junit(Suites.Known.class).withoutAgent().classPath(List.of(Project.AGENT_JAR));
    assertThat(
            failures(
                leakTests.flags("-Dleakchaser.baseline=" + run.folder().resolve("report")).run()))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .startsWith("FAILED faster() LEAK")
                    .contains("times the baseline's rate"));
  }

  @Test
  void theWatcherFailsTheRunIfAsked() {
    assertThat(failures(junit(Suites.Existing.class).flags(AUTODETECT, FAIL, "-Dleak=true").run()))
        .satisfiesExactly(line -> assertThat(line).contains("piles up in " + HOLDER));
  }

  @Test
  void theWatcherIsSilentOnAHealthySuite() {
    Run run = junit(Suites.Existing.class).flags(AUTODETECT, FAIL).run();

    assertThat(failures(run)).isEmpty();
    assertThat(run.stderr()).doesNotContain("LEAK");
  }
}
