package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.Obedient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A check that breaks says why, leaves no dump, and does not change how the application ends. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The faults are made with bash and signals")
class FaultsIT {
  private static final String WORKS = "exec \"$jvm\" \"$@\"";

  /** The first child never hears that the dump is ready, so its check lasts as long as we like. */
  private static final String HANGS_ONCE = "[ -e dumped ] || { read; touch dumped; }; " + WORKS;

  private static LinkedRuntime runtime;

  @BeforeAll
  static void link(@TempDir Path folder) throws IOException {
    runtime = LinkedRuntime.of("java.instrument,jdk.management", folder);
  }

  private static Launch program(Launch java, String options) {
    return java.with("-XX:TieredStopAtLevel=1", Launch.agent("auto=off," + options))
        .program(Obedient.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          it was killed    | read; kill -9 $$
          OutOfMemoryError | _JAVA_OPTIONS='-Xms4m -Xmx4m' exec "$jvm" "$@"
          truncated        | read; truncate -s 1M leakchaser-*/heap.hprof; exec "$jvm" "$@" < <(echo; cat)
          """)
  void aChildThatFailsIsReportedWithItsCause(String cause, String script) throws IOException {
    runtime.launchChildrenWith(script);
    assertPartial(program(runtime.launch(), "").with("leak-much").run(), "analysis-failed", cause);
  }

  @Test
  void aChildThatHangsIsEndedAtTheTimeLimit() throws IOException {
    runtime.launchChildrenWith(HANGS_ONCE);
    Run run = program(runtime.launch(), "timeout=5s").run();
    assertUnharmed(run, Obedient.EXIT_CODE);
    // Which of the two limits comes first depends on the machine's speed.
    assertThat(run.report().status()).isIn("partial", "failed");
    assertThat(run.report().warnings()).anyMatch(w -> w.message().contains("option timeout"));
    assertThat(ProcessHandle.allProcesses())
        .noneMatch(process -> process.info().command().orElse("").startsWith(runtime.home() + "/"));
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "The terminal is util-linux's script")
  void aLongCheckShowsItsProgressOnATerminal() throws IOException {
    runtime.launchChildrenWith("echo 'a slow step'; until [ -e go ]; do sleep 0.1; done; " + WORKS);
    Launch onTerminal =
        runtime
            .launch()
            .through("bash", "-c", "SHELL=$BASH exec script -qec \"${*@Q}\" /dev/null", "bash");
    try (Fork fork = program(onTerminal, "exitCheck=off").with("check").start()) {
      fork.awaitOutput("LeakChaser: checking, a slow step");
      Files.createFile(fork.folder().resolve("go"));
      fork.awaitOutput("check 1 complete");
      assertThat(fork.stdout()).containsOnlyOnce("a slow step");
    }
  }

  @Test
  void withNoLauncherTheLastCompleteReportIsKeptUntilTheNext() throws IOException {
    runtime.launchChildrenWith(WORKS);
    try (Fork fork = program(runtime.launch(), "").with("check").start()) {
      fork.awaitOutput("check 1 complete");
      runtime.removeLauncher();
      fork.send("check");
      fork.awaitOutput("check 2 partial");
      Run midway = new Run(0, fork.stdout(), fork.stderr(), fork.folder());
      assertThat(midway.report().warnings("no-dump"))
          .singleElement()
          .asString()
          .contains("bin/java");
      assertThat(midway.report("report/last-complete/report.json").heldBy(Obedient.HOLDER))
          .isNotNull();

      runtime.launchChildrenWith(WORKS);
      Run run = fork.finish();
      assertUnharmed(run, Obedient.EXIT_CODE);
      assertThat(run.report().status()).isEqualTo("complete");
      assertThat(run.folder().resolve("report/last-complete")).doesNotExist();
    }
  }

  @Test
  void aRuntimeWithoutTheManagementModulesStillCountsTheLeak(@TempDir Path folder)
      throws IOException {
    Run run = program(LinkedRuntime.of("java.instrument", folder).launch(), "").run();
    assertPartial(run, "no-dump", "jdk.management");
  }

  @Test
  void aDumpThatRunsOutOfRoomIsDeleted() throws IOException {
    Launch limited = Launch.java().through("bash", "-c", "ulimit -f 1024; exec \"$@\"", "bash");
    assertPartial(program(limited, "").run(), "no-dump", "could not be dumped");
  }

  @Test
  void aHeapOverTheLimitIsRefusedWithTheOptionThatRaisesIt() throws IOException {
    runtime.launchChildrenWith("touch started");
    Run run = program(runtime.launch(), "maxDump=1m").run();
    assertPartial(run, "no-dump", "The option maxDump raises");
    assertThat(run.folder().resolve("started")).doesNotExist();
  }

  @Test
  void sigtermDuringACheckEndsItAndTheReportSaysWhatWasNotJudged() throws Exception {
    try (Fork fork = duringACheck("timeout=1h")) {
      ProcessHandle.of(fork.pid()).orElseThrow().destroy();
      fork.awaitOutput("hook ran");
      Run run = fork.finish();
      assertUnharmed(run, 143);
      assertThat(run.report().status()).isEqualTo("partial");
      assertThat(run.report().warningCodes()).contains("cut-short");
    }
  }

  @Test
  void exitDuringTheOnlyCheckSaysThatItWasCutShort() throws Exception {
    try (Fork fork = duringACheck("timeout=1h,exitCheck=off")) {
      Run run = fork.finish();
      assertUnharmed(run, Obedient.EXIT_CODE);
      assertThat(run.report().status()).isEqualTo("failed");
      assertThat(run.report().warningCodes()).containsExactly("cut-short");
    }
  }

  @Test
  void theChildDeletesTheDumpOfAKilledApplication() throws Exception {
    try (Fork fork = duringACheck("timeout=1h")) {
      Path folder = fork.folder();
      ProcessHandle.of(fork.pid()).orElseThrow().destroyForcibly();
      await(() -> leftovers(folder).isEmpty());
    }
  }

  @Test
  void twoChecksAtOnceAndOneThatIsInterruptedAllComplete() throws IOException {
    Run run =
        program(Launch.java(), "exitCheck=off").with("check-twice", "check-interrupted").run();
    assertUnharmed(run, Obedient.EXIT_CODE);
    assertThat(run.stdout().lines()).contains("complete complete", "complete true");
  }

  @Test
  void aBlockedStandardErrorDoesNotKeepTheJvmFromEnding() throws IOException {
    Run run = program(Launch.java(), "timeout=3s,dump=off").with("exit-holding-stderr").run();
    assertUnharmed(run, Obedient.EXIT_CODE);
    assertThat(run.report().status()).isIn("partial", "failed");
  }

  private static Fork duringACheck(String options) throws Exception {
    runtime.launchChildrenWith(HANGS_ONCE);
    Fork fork = program(runtime.launch(), options).with("check-aside").start();
    try {
      await(() -> Files.exists(fork.folder().resolve("dumped")));
      assertThat(leftovers(fork.folder())).singleElement().satisfies(FaultsIT::assertOwnerOnly);
      return fork;
    } catch (Exception | AssertionError e) {
      fork.close();
      throw e;
    }
  }

  private static void assertOwnerOnly(Path folder) throws IOException {
    assertThat(folder.resolve("heap.hprof")).isNotEmptyFile();
    assertThat(Files.getPosixFilePermissions(folder)).allMatch(p -> p.name().startsWith("OWNER"));
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!condition.call()) {
      assertThat(end - System.nanoTime()).as("the time left to wait").isPositive();
      Thread.sleep(50);
    }
  }

  private static void assertPartial(Run run, String code, String cause) throws IOException {
    assertUnharmed(run, Obedient.EXIT_CODE);
    assertThat(run.report().status()).as("%s", run).isEqualTo("partial");
    assertThat(run.report().warnings(code))
        .as("%s", run)
        .singleElement()
        .asString()
        .contains(cause);
    assertThat(run.report().findings()).isNotEmpty().allMatch(finding -> finding.holder() == null);
  }

  private static void assertUnharmed(Run run, int exitCode) throws IOException {
    assertThat(run.exitCode()).as("%s", run).isEqualTo(exitCode);
    assertThat(run.stdout()).contains("hook ran");
    assertThat(leftovers(run.folder())).isEmpty();
  }

  private static List<Path> leftovers(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.getFileName().toString().startsWith("leakchaser-")).toList();
    }
  }
}
