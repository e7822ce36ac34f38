package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.BesideTheHeap;
import io.leakchaser.it.programs.BlocksWithHeaders;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** With no option, every pool that can run out is watched. */
@EnabledOnOs(OS.LINUX)
class ProcessIT {
  private static final String PROGRAM = BesideTheHeap.class.getName();

  @Test
  void eachLeakIsNamedWithThePoolThatItWillExhaust() throws IOException {
    try (Fork fork =
        Jvm.running(BesideTheHeap.class)
            .options("interval=300ms")
            .flags("-XX:MaxMetaspaceSize=256m")
            .start()) {
      fork.awaitOutput("file descriptor is never released");
      for (String holder : List.of(".frames", ".streams", ".scripts")) {
        fork.awaitOutput("piles up in " + PROGRAM + holder);
      }
      fork.awaitOutput("piles up as running threads");
      fork.awaitFile("report/report.json", "libz");
      Run run = fork.finish();

      List<Finding> findings = run.completeReport().findings();
      assertThat(findings)
          .extracting(Finding::pool, Finding::holder)
          .containsExactlyInAnyOrder(
              tuple("direct", PROGRAM + ".frames"),
              tuple("malloc", PROGRAM + ".streams"),
              tuple("metaspace", PROGRAM + ".scripts"),
              tuple("descriptors", null),
              tuple("threads", "java.lang.Thread"));
      assertThat(findings)
          .allMatch(finding -> finding.wasMadeIn(BesideTheHeap.class))
          .allMatch(finding -> finding.secondsUntilFull() > 0);
      assertThat(Files.readString(run.folder().resolve("report/report.json")))
          .contains("\"resident\"", "\"name\": \"malloc\"");
    }
  }

  @Test
  void anObjectThatPointsIntoABlockOwnsIt() throws IOException {
    try (Fork fork = Jvm.running(BlocksWithHeaders.class).options("interval=300ms").start()) {
      fork.awaitFile("report/report.json", "Unsafe.allocateMemory");
      fork.awaitOutput("LEAK ");

      assertThat(fork.finish().completeReport().findings())
          .extracting(Finding::pool, Finding::holder)
          .containsExactly(tuple("malloc", BlocksWithHeaders.class.getName() + ".statements"));
    }
  }

  @Test
  void aHeapThatDoesNotFitItsContainerIsAWarningAndNoFinding() throws IOException {
    try (Fork fork =
        Jvm.running(BesideTheHeap.class, "healthy")
            .options("interval=1s", "processLimit=400m")
            .start()) {
      fork.awaitFile("report/report.json", "heap-too-large");

      JsonReport report = fork.finish().completeReport();
      assertThat(report.findings()).isEmpty();
      assertThat(report.warnings("heap-too-large")).singleElement().asString().contains("Set -Xmx");
    }
  }
}
