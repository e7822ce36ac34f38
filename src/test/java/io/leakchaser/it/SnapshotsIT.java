package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.Asserting;
import io.leakchaser.it.programs.Hello;
import io.leakchaser.it.programs.Obedient;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A snapshot is taken only where it does no harm, and leaves no secrets behind. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "The limits are Linux's, and the scripts bash's")
class SnapshotsIT {
  private static final String WORKS = "exec \"$jvm\" \"$@\"";

  private static LinkedRuntime runtime;

  @BeforeAll
  static void link(@TempDir Path folder) throws IOException {
    runtime = LinkedRuntime.of("java.instrument,jdk.management", folder);
  }

  private static Launch leaking(String options) {
    return runtime
        .launch()
        .with("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1")
        .with(Launch.agent("auto=off," + options))
        .program(Obedient.class);
  }

  @Test
  void withNoRoomUnderTheLimitNoChildIsStartedAndTheReportIsPartial() throws IOException {
    runtime.launchChildrenWith("touch started");
    Run run = leaking("processLimit=160m").run();

    assertThat(run.folder().resolve("started")).doesNotExist();
    assertThat(run.report().status()).isEqualTo("partial");
    assertThat(run.report().warnings("no-dump"))
        .singleElement()
        .asString()
        .contains("processLimit");
    assertThat(run.report().findings()).singleElement().matches(one -> one.holder() == null);
  }

  @Test
  void withLittleRoomTheChildGetsASmallerHeap() throws IOException {
    runtime.launchChildrenWith(
        "printf '%s\\n' \"$@\" | sed -n 's/^-Xmx\\(.*\\)m$/\\1/p' > heap; " + WORKS);
    Run run = leaking("processLimit=360m").run();

    assertThat(run.report().status()).as("%s", run).isEqualTo("complete");
    assertThat(run.report().heldBy(Obedient.HOLDER).count()).isOne();
    assertThat(Integer.parseInt(Files.readString(run.folder().resolve("heap")).strip()))
        .isLessThan(360 - 64 - 48);
  }

  @Test
  void theDumpHasNoNameWhileItIsAnalysed() throws Exception {
    // The child cannot end, as nobody reads its answer.
    runtime.launchChildrenWith("mkfifo \"${@: -1}/answer.json\"; " + WORKS);
    try (Fork fork = leaking("timeout=1h").with("check-aside").start()) {
      await(() -> !snapshots(fork.folder()).isEmpty());
      Path snapshot = snapshots(fork.folder()).get(0);
      Path output = snapshot.resolve("output.txt");
      await(() -> Files.exists(output) && Files.readString(output).contains("searching"));

      assertThat(snapshot.resolve("heap.hprof")).doesNotExist();
      assertThat(ProcessHandle.of(fork.pid()).orElseThrow().children()).hasSize(1);
    }
  }

  @Test
  void theNextStartDeletesTheDumpOfAKilledContainerButNotOneInUse(@TempDir Path dumps)
      throws Exception {
    runtime.launchChildrenWith("read; touch dumped; exec sleep 600");
    Launch dumping = leaking("timeout=1h,dumpDir=" + dumps).with("check-aside");
    try (Fork living = dumping.start()) {
      living.awaitFile("dumped", "");
      List<Path> inUse = snapshots(dumps);
      try (Fork killed = dumping.start()) {
        killed.awaitFile("dumped", "");
        ProcessHandle application = ProcessHandle.of(killed.pid()).orElseThrow();
        List<ProcessHandle> children = application.children().toList();
        application.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        killed.finish();
      }
      assertThat(snapshots(dumps))
          .hasSize(2)
          .allMatch(one -> Files.exists(one.resolve("heap.hprof")));

      try (Fork unused = leaking("dumpDir=" + dumps).start()) {
        await(() -> snapshots(dumps).size() < 2);
      }
      assertThat(snapshots(dumps)).isEqualTo(inUse);
    }
  }

  @Test
  void afterASignalHooksWaitTwoSecondsAtMostEvenIfStandardErrorIsBlocked() {
    try (Fork fork = Jvm.running(Asserting.class).start()) {
      fork.awaitOutput("ready");
      ProcessHandle application = ProcessHandle.of(fork.pid()).orElseThrow();
      long signalled = System.currentTimeMillis();
      application.destroy();
      Run run = fork.finish();

      long hookRan = Long.parseLong(run.stdout().replace("ready", "").strip());
      assertThat(hookRan - signalled).isLessThanOrEqualTo(2_000);
      assertThat(run.report().status()).isIn("partial", "failed");
      assertThat(run.report().warningCodes()).contains("cut-short");
    }
  }

  @Test
  void withoutTheNativeLibraryAPlainProgramsExitDumpsNothing(@TempDir Path folder)
      throws IOException {
    Path jar = Files.copy(Project.AGENT_JAR, folder.resolve("agent.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> entries = Files.list(zip.getPath("io/leakchaser/agent/jvmti"))) {
      for (Path build : entries.filter(path -> path.toString().endsWith(".so")).toList()) {
        Files.delete(build);
      }
    }
    Run run = Jvm.running(Hello.class).agent(jar).flags("-Xlog:safepoint").run();

    assertThat(run.report().warningCodes()).contains("sampler-hooks").doesNotContain("no-dump");
    assertThat(run.stdout()).contains("Safepoint").doesNotContain("HeapDumper");
  }

  private static List<Path> snapshots(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("leakchaser-"))
          .filter(file -> Files.exists(file.resolve("lock")))
          .toList();
    }
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!condition.call()) {
      assertThat(end - System.nanoTime()).as("the time left to wait").isPositive();
      Thread.sleep(50);
    }
  }
}
