package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.it.programs.Doomed;
import io.leakchaser.it.programs.LongMethod;
import io.leakchaser.it.programs.NoGarbage;
import io.leakchaser.it.programs.Server;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What the agent says unasked, in a process that keeps running. */
class AutomaticChecksIT {
  private static final String HOLDER = Server.class.getName() + ".leaked";
  private static final String DUMP = "Dumping the heap";

  @Test
  void aLateLeakIsAnnouncedWithNoSnapshotAndWithdrawnWhenItStops() {
    try (Fork server = Jvm.running(Server.class).options("interval=300ms", "debug=true").start()) {
      server.awaitOutput("round 80 done");
      assertThat(server.stderr()).doesNotContain("LEAK ");
      server.send("leak");
      server.awaitOutput("piles up in " + HOLDER);
      server.awaitOutput("At this pace the heap is full in");
      // Thirty rounds span ten intervals.
      server.awaitOutput("round " + (server.stdout().lines().count() + 30) + " done");
      assertThat(server.stderr()).containsOnlyOnce("piles up in " + HOLDER);
      server.send("stop");
      server.awaitOutput("is withdrawn, as " + HOLDER + " has stopped growing");
      Run run = server.finish();
      assertThat(run.stderr()).doesNotContain(DUMP);
      assertThat(run.completeReport().findings()).isEmpty();
    }
  }

  @Test
  void theReportIsOnDiskBeforeTheJvmDiesOfALeak() {
    Run run = Jvm.running(Doomed.class).flags("-Xmx128m", "-XX:+ExitOnOutOfMemoryError").run();
    assertThat(run.exitCode()).as("%s", run).isEqualTo(3);
    JsonReport.Finding leak = run.report().heldBy(Doomed.class.getName() + ".sessions");
    assertThat(leak.secondsUntilFull()).isNotNull();
    assertThat(leak.ownCode()).containsExactly("io.leakchaser");
  }

  @Test
  void aRiseIsNoticedUnderGenerationalZgcThoughNothingIsFreedOrCleared() {
    assumeTrue(Project.jdkVersion() >= 23, "ZGC is not generational by default");

    try (Fork fork =
        Jvm.running(NoGarbage.class)
            .options("interval=1h", "exitCheck=off", "debug=true")
            .flags("-Xmx256m", "-XX:+UseZGC")
            .flags("-XX:+ZCollectionIntervalOnly", "-XX:ZCollectionIntervalMinor=0.2")
            .start()) {
      fork.awaitOutput("Counted");
      assertThat(fork.finish().stdout()).contains("OwnManager");
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM")
  void aSignalIsNotAnsweredWithASnapshotOrAnEarlyVerdict() {
    try (Fork server = Jvm.running(Server.class, "leak").options("debug=true").start()) {
      server.awaitOutput("round 10 done");
      ProcessHandle.of(server.pid()).orElseThrow().destroy();
      ProcessHandle.of(server.pid()).ifPresent(process -> process.onExit().join());
      Run run = server.finish();
      assertThat(run.exitCode()).isEqualTo(143);
      assertThat(run.stderr()).doesNotContain(DUMP, "LEAK ");
      assertThat(run.report().findings()).isEmpty();
    }
  }

  @Test
  void anAssertionAboutARunningMethodsVariableIsPutOff() throws IOException {
    try (Fork fork = Jvm.running(LongMethod.class).options("interval=1s", "debug=true").start()) {
      fork.awaitFile("report/report.json", "assertion");
      JsonReport report = fork.finish().completeReport();
      assertThat(report.findings()).isEmpty();
      assertThat(report.notes()).anyMatch(note -> note.reason().contains("may yet return"));
    }
  }
}
