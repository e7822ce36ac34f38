package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.NativeFindings.Corruption;
import io.leakchaser.it.programs.Corruptions;
import io.leakchaser.it.programs.EarlyBlocks;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each fault that native=guard catches, and its twin. */
class GuardsIT {
  private static Run faulty;
  private static NativeFindings found;

  @BeforeAll
  static void commitEachFault() {
    faulty = guarded("faulty").options("guardEvery=50").run();
    found = NativeFindings.of(faulty);
  }

  @Test
  void theProgramLivesOnAndEachFaultIsOneFinding() {
    assertThat(faulty.stdout()).contains("lived on");
    assertThat(found.findings()).hasSize(7).allMatch(f -> f.kind().equals("corruption"));
    assertThat(faulty.folder().resolve("report/report.html")).content().contains("last intact");
  }

  @Test
  void anOverrunIsSeenFromTheExactSizeOn() {
    Corruption overrun = found.madeIn("overrun").corruption();

    assertThat(overrun)
        .extracting(Corruption::fault, Corruption::size, Corruption::offset, Corruption::lastOffset)
        .containsExactly("overrun", 13L, 13L, 13L);
    assertThat(overrun.freeStack().get(0)).contains("Corruptions.overrun(");
    assertThat(overrun.lastIntact().event()).isEqualTo("allocation");
    assertThat(faulty.stderr())
        .contains("overrun of an off-heap block of 13 bytes", "the byte at offset 13 was changed");
  }

  @Test
  void anUnderrunHasANegativeOffset() {
    assertThat(found.madeIn("underrun").corruption())
        .extracting(Corruption::fault, Corruption::offset, Corruption::lastOffset)
        .containsExactly("underrun", -4L, -1L);
  }

  @Test
  void aDoubleFreeHasTheStacksOfBothFrees() {
    Corruption twice = found.madeIn("doubleFree").corruption();

    assertThat(twice.fault()).isEqualTo("double-free");
    assertThat(twice.freeStack().get(0)).contains("Corruptions.release(");
    assertThat(twice.found().stack().get(0)).contains("Corruptions.doubleFree(");
  }

  @Test
  void theManualCallFindsAWriteAfterFree() {
    Corruption late = found.madeIn("afterFree").corruption();

    assertThat(faulty.stdout()).contains("new findings: 1");
    assertThat(late.fault()).isEqualTo("write-after-free");
    assertThat(late.offset()).isEqualTo(20);
    assertThat(late.freeStack().get(0)).contains("Corruptions.release(");
    assertThat(late.lastIntact().event()).isEqualTo("request");
    assertThat(late.found().stack().get(0)).contains("Corruptions.afterFree(");
  }

  @Test
  void aReallocatedBlockKeepsItsContentsAndHasGuardsAtItsNewSize() {
    assertThat(faulty.stdout()).contains("moved 42, aligned true", "freed 0");
    assertThat(found.madeIn("afterReallocation").corruption().offset()).isEqualTo(100);
  }

  @Test
  void guardEveryCornersTheWriteBetweenTwoVerifications() {
    Corruption cornered = found.madeIn("betweenAllocations").corruption();

    assertThat(cornered.lastIntact().event()).isEqualTo("periodic");
    assertThat(cornered.found().allocations()).isEqualTo(cornered.lastIntact().allocations() + 50);
  }

  @Test
  void theTwinsAreSilent() {
    Run fixed = guarded("fixed").options("guardEvery=50", "guardZone=1").run();

    assertThat(fixed.completeReport().findings()).isEmpty();
    assertThat(fixed.stdout()).contains("moved 42, aligned true", "new findings: 0", "lived on");
  }

  @Test
  void blocksFromBeforeTheStartAreFreedAndReallocatedAsUsual() {
    try (Fork fork = Jvm.running(EarlyBlocks.class).withoutAgent().start()) {
      fork.awaitOutput("allocated");
      String report = "report=" + fork.folder().resolve("report");
      Run attach =
          Launch.java()
              .with("-jar", Project.AGENT_JAR, "attach", fork.pid(), "native=guard", report)
              .run();
      assertThat(attach.exitCode()).as("%s", attach).isZero();
      fork.send("");

      Run run = fork.finish();

      assertThat(run.stdout()).contains("kept 42");
      assertThat(NativeFindings.of(run).findings()).hasSize(1);
      assertThat(NativeFindings.of(run).madeIn("overrun").corruption().offset()).isEqualTo(13);
    }
  }

  @Test
  void aJniLibraryThatWritesOneByteTooManyIsCaught(@TempDir Path folder) throws Exception {
    String library = NativeCode.compile("filler", folder).toString();

    Run run = guarded("faulty", library).run();
    NativeFindings overrun = NativeFindings.of(run);

    assertThat(overrun.findings()).hasSize(1);
    assertThat(overrun.madeIn("allocateDirect").corruption())
        .extracting(Corruption::fault, Corruption::size, Corruption::offset, c -> c.found().event())
        .containsExactly("overrun", 1_024L, 1_024L, "check");
    assertThat(run.folder().resolve("report/report.html"))
        .content()
        .contains("call LeakChaser.checkGuards()")
        .doesNotContain("lower guardEvery");
    assertThat(guarded("fixed", library).run().completeReport().findings()).isEmpty();
  }

  private static Jvm guarded(String... arguments) {
    return Jvm.running(Corruptions.class, arguments).options("native=guard");
  }
}
