package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.it.programs.Exhaustion;
import io.leakchaser.it.programs.Obedient;
import org.junit.jupiter.api.Test;

/** When stack, heap or threads run to their limit, the application and the agent both go on. */
class ExhaustionIT {
  /** Often enough for the hooks to be interpreted at first, and compiled later. */
  @Test
  void theStackOverflowsInsideHooksAndTransactions() {
    String shortTraces = "-XX:MaxJavaStackTraceDepth=16";
    String times = Launch.SLOW ? "68" : "17";
    Run run = Jvm.running(Exhaustion.class, "stack", times).flags("-Xss256k", shortTraces).run();
    assertRecovered(run, times);
    assertThat(run.report().warningCodes()).containsOnly("hook-skipped");
    // The JVM prints this for a class that loads with no stack left, and so may fail for good.
    assertThat(run.stderr()).doesNotContain("transform method call failed");
  }

  @Test
  void theHeapRunsOutInsideHooksAndTransactions() {
    Run run = Jvm.running(Exhaustion.class, "heap", "3").flags("-Xmx48m", "-XX:+UseSerialGC").run();

    assertRecovered(run, "3");
  }

  @Test
  void shutdownHooksRunThoughTheCheckAtExitHasNoMemory() {
    Run run =
        Jvm.running(Exhaustion.class, "heap-at-exit", "1")
            .flags("-Xmx48m", "-XX:+UseSerialGC")
            .run();
    assertThat(run.exitCode()).as("%s", run).isEqualTo(Obedient.EXIT_CODE);
    assertThat(run.stdout()).isEmpty();
  }

  @Test
  void aHundredThousandVirtualThreadsAreInTransactionsAtOnce() {
    assumeTrue(Project.jdkVersion() >= 21, "Virtual threads need JDK 21");
    Run run = Jvm.running(Exhaustion.class, "threads", "100000").flags("-Xmx1g").run();
    assertRecovered(run, "4999950000");
    assertThat(run.report().transactions())
        .anyMatch(type -> type.name().endsWith("#serve") && type.count() == 100_000);
  }

  private static void assertRecovered(Run run, String result) {
    assertThat(run.stdout().lines()).as("%s", run).containsExactly(result);
    assertThat(run.completeReport().findings())
        .as("%s", run)
        .extracting(JsonReport.Finding::holder)
        .containsExactly(Exhaustion.HOLDER);
  }
}
