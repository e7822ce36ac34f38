package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.Server;
import org.junit.jupiter.api.Test;

/** Checks in a process that keeps running and never asks for one. */
class AutomaticChecksIT {
  private static final String HOLDER = Server.class.getName() + ".leaked";
  private static final String DUMP = "Dumping the heap";

  @Test
  void aLeakIsReportedOnceWhileTheProcessRuns() {
    try (Fork server = start("leak")) {
      server.awaitOutput(HOLDER);
      // Fifty rounds span several intervals, and add half a percent to the leak.
      server.awaitOutput("round " + (server.stdout().lines().count() + 50) + " done");
      Run run = server.finish();

      assertThat(run.stderr().lines())
          .as("%s", run)
          .filteredOn(line -> line.contains("LEAK "))
          .hasSize(1);
      // The broken assertion about a local variable of the main method is put off.
      assertThat(run.completeReport().findings())
          .extracting(Finding::holder)
          .containsExactly(HOLDER);
    }
  }

  @Test
  void aHealthyProcessIsNotDumpedAgainAndAgainYetALateLeakIsFound() {
    try (Fork server = start()) {
      server.awaitOutput("round 120 done");
      String whileHealthy = server.stderr();
      assertThat(whileHealthy).doesNotContain("LEAK ");
      assertThat(whileHealthy.lines())
          .filteredOn(line -> line.contains(DUMP))
          .hasSizeLessThanOrEqualTo(3);

      server.send("leak");
      server.awaitOutput(HOLDER);

      assertThat(server.stderr().substring(whileHealthy.length())).contains(DUMP);
    }
  }

  private static Fork start(String... arguments) {
    return Jvm.running(Server.class, arguments).options("interval=1s", "debug=true").start();
  }
}
