package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.it.programs.Scenarios;
import io.leakchaser.it.programs.Shapes;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A walk of the live heap, while another thread changes it, agrees with a snapshot. */
class WalkIT {
  static Stream<String> layouts() {
    Stream<String> collectors =
        Stream.of("G1", "Parallel", "Serial", "Z", "Shenandoah")
            .map(name -> "-XX:+Use" + name + "GC");
    List<String> headers =
        Project.jdkVersion() >= 25
            ? List.of("-XX:+UseCompactObjectHeaders", "-XX:-UseCompactObjectHeaders")
            : List.of("-XX:+UseCompressedClassPointers");
    List<String> all =
        collectors
            .flatMap(
                collector ->
                    Stream.of(" -XX:+UseCompressedOops ", " -XX:-UseCompressedOops ")
                        .flatMap(
                            references ->
                                headers.stream().map(header -> collector + references + header)))
            .toList();
    return Launch.SLOW ? all.stream() : Stream.of(all.get(0), all.get(7 * headers.size()));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void aWalkAgreesWithASnapshot(String flags) {
    assumeTrue(
        Launch.java().with((Object[]) flags.split(" ")).with("-version").run().exitCode() == 0,
        "This JDK was built without that collector");
    try (Fork fork =
        Jvm.running(Shapes.class, "wait").flags(flags.split(" ")).options("debug=true").start()) {
      fork.awaitOutput("walked");
      assertThat(fork.stderr()).doesNotContain("Dumping the heap");
      Launch.java().with("-jar", Project.AGENT_JAR, "check", fork.pid(), "--snapshot").run();
      Run run = fork.finish();
      assertThat(run.stderr()).contains("Dumping the heap");
      JsonReport walked = run.report("walked.json");
      JsonReport dumped = run.completeReport();
      assertThat(walked.findings())
          .hasSize(Scenarios.of(Shapes.class).size())
          .hasSameSizeAs(dumped.findings());
      for (JsonReport.Finding live : walked.findings()) {
        JsonReport.Finding exact = dumped.heldBy(live.holder());
        assertThat(live)
            .usingRecursiveComparison()
            .comparingOnlyFields("id", "className")
            .isEqualTo(exact);
        assertThat(live.count())
            .as(live.holder())
            .isCloseTo(exact.count(), withinPercentage(Expectations.COUNT_TOLERANCE));
        assertThat((double) live.bytes() / live.count())
            .as(live.holder())
            .isCloseTo((double) exact.bytes() / exact.count(), withinPercentage(5));
      }
    }
  }
}
