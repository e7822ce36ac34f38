package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.it.programs.DeepPool;
import io.leakchaser.it.programs.Deoptimising;
import io.leakchaser.it.programs.QuietJob;
import io.leakchaser.it.programs.Tight;
import io.leakchaser.it.programs.WalkStorm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A program that lives without the agent lives with it. All of these run with both compilers. */
class HarmIT {
  @ParameterizedTest
  @ValueSource(strings = {"tables", "buffers", "classes"})
  void whatAProgramDropsDuringAWalkCanBeCollected(String what) {
    Run run =
        Jvm.running(Tight.class, what)
            .optimising()
            .options("interval=200ms")
            .flags("-Xmx128m", "-XX:+UseG1GC", "-XX:MaxDirectMemorySize=32m")
            .flags("-XX:+ExitOnOutOfMemoryError")
            .run();

    assertThat(run.completeReport().findings())
        .extracting(JsonReport.Finding::holder)
        .containsExactly(Tight.HOLDER);
  }

  /** Some collectors skip a System.gc() that comes during one. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void thePoolsAreReadWithNoCriticalSection(@TempDir Path folder) throws Exception {
    Jvm jvm =
        Jvm.running(QuietJob.class)
            .options("interval=1s")
            .flags("-agentpath:" + NativeCode.compile("critical", folder));
    try (Fork job = jvm.start()) {
      job.awaitFile("report/report.json", "\"resident\"");

      assertThat(job.finish().stderr())
          .contains("critical in Ljava/io/")
          .doesNotContain("critical in Lio/leakchaser/tracker/pools/", "DescriptorGauge");
    }
  }

  @Test
  void garbageDoesNotStopTheCheckAtExit() {
    Run run =
        Jvm.running(Tight.class, "litters")
            .flags("-Xms64m", "-Xmx64m", "-Xmn2m", "-XX:+UseSerialGC")
            .flags("-XX:PretenureSizeThreshold=64k")
            .run();

    assertThat(run.completeReport().findings()).isEmpty();
  }

  @Test
  void deepThreadsAreNotStoppedOneByOneAndALocalsLeakIsStillNamed() throws IOException {
    try (Fork fork =
        Jvm.running(DeepPool.class)
            .optimising()
            .options("interval=300ms")
            .flags("-Xlog:safepoint:file=safepoints.log")
            .start()) {
      fork.awaitOutput("piles up in " + DeepPool.HOLDER);

      assertThat(Files.readAllLines(fork.finish().folder().resolve("safepoints.log")))
          .filteredOn(line -> line.contains("Deoptimize"))
          .hasSizeLessThan(200);
    }
  }

  /** With so low a threshold, any Java code that a sample ran would leave compiled code too. */
  @Test
  void objectsThatTheJvmMakesAsItLeavesCompiledCodeCrashNothing() {
    Run run =
        Jvm.running(Deoptimising.class)
            .optimising()
            .options("exitCheck=off")
            .flags("-Xbatch", "-XX:-TieredCompilation", "-XX:CompileThreshold=100")
            .run();

    assertThat(run.exitCode()).as("%s", run).isZero();
    assertThat(run.stdout())
        .isEqualTo(Jvm.running(Deoptimising.class).withoutAgent().run().stdout());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void itAddsNoMoreThan48MegabytesAndAFiftiethOfTheHeap() throws IOException {
    long without = peakKilobytes(Jvm.running(Tight.class, "trees").withoutAgent());
    long with = peakKilobytes(Jvm.running(Tight.class, "trees").options("interval=1s"));

    assertThat(with - without)
        .as("%d KB with the agent, and %d without", with, without)
        .isBetween(1L, (48 << 10) + (256L << 10) / 50);
  }

  private static long peakKilobytes(Jvm jvm) throws IOException {
    jvm.optimising().flags("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC");
    try (Fork fork = jvm.start()) {
      fork.awaitOutput("grown");
      return Files.readAllLines(Path.of("/proc/" + fork.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    }
  }

  @Test
  void theJdkStillWorksAfterTheHeapHasRunOut() {
    Run run = Jvm.running(Tight.class, "recovers").optimising().flags("-Xmx64m").run();

    assertThat(run.stdout().lines()).as("%s", run).containsExactly("Receipt[number=1]");
  }

  @Test
  void abandonedVirtualThreadsAreCollected() {
    assumeTrue(Project.jdkVersion() >= 21, "Virtual threads need JDK 21");

    Run run = Jvm.running(Tight.class, "virtual").flags("-Djdk.trackAllThreads=false").run();

    assertThat(Integer.parseInt(run.stdout().strip())).as("%s", run).isLessThanOrEqualTo(10);
  }

  static Stream<String> collectors() {
    return Launch.SLOW ? Stream.of("G1", "Parallel", "Serial", "Z", "Shenandoah") : Stream.of("Z");
  }

  @ParameterizedTest
  @MethodSource("collectors")
  void walkingWithoutARestChangesNoResult(String collector) {
    String flag = "-XX:+Use" + collector + "GC";
    assumeTrue(
        Launch.java().with(flag, "-version").run().exitCode() == 0,
        "This JDK was built without that collector");

    Run plain = Jvm.running(WalkStorm.class, "0").withoutAgent().flags(flag).run();
    Run walked =
        Jvm.running(WalkStorm.class, Launch.SLOW ? "600" : "5")
            .optimising()
            .options("interval=10ms")
            .flags(flag)
            .timeLimit(Duration.ofMinutes(15))
            .run();

    assertThat(walked.exitCode()).as("%s", walked).isZero();
    assertThat(walked.stdout()).isNotBlank().isEqualTo(plain.stdout());
    assertThat(walked.stderr()).doesNotContain("internal-error");
  }
}
