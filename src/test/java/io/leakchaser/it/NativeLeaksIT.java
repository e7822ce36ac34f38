package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.it.NativeFindings.Finding;
import io.leakchaser.it.NativeFindings.OffHeap;
import io.leakchaser.it.programs.ForgottenBlocks;
import io.leakchaser.it.programs.NativeLeaks;
import io.leakchaser.it.programs.OffHeapLibraries;
import io.netty.buffer.ByteBuf;
import io.netty.util.ReferenceCounted;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each leak that native=leaks finds, and its twin. */
class NativeLeaksIT {
  private static final String PROGRAM = NativeLeaks.class.getName();

  private static NativeFindings found;

  @BeforeAll
  static void leakInEachWay() {
    found =
        NativeFindings.of(Jvm.running(NativeLeaks.class, "leaky").options("native=leaks").run());
  }

  @Test
  void eachBugIsOneFinding() {
    assertThat(found.findings()).hasSize(5).allMatch(f -> f.kind().equals("native-leak"));
  }

  @Test
  void blocksThatNoObjectOwnsPileUp() {
    Finding leak = found.madeIn("forgetBlock");

    assertThat(leak.holder()).isNull();
    assertThat(leak.offHeap()).isEqualTo(new OffHeap(2_000, 0, 2_000_000, 0));
    assertThat(leak.stack().get(0)).startsWith(PROGRAM + ".forgetBlock(");
  }

  @Test
  void keptBuffersHaveTheirHolderAndBothSizes() {
    Finding leak = found.madeIn("keepBuffer");

    assertThat(leak.holder()).isEqualTo(PROGRAM + "$Frames.sent");
    assertThat(leak.offHeap().bytes()).isEqualTo(2_000 * 4_096);
    assertThat(leak.offHeap().heapBytes()).isPositive();
    assertThat(leak.bytes()).isEqualTo(leak.offHeap().bytes() + leak.offHeap().heapBytes());
  }

  @Test
  void oneBlockPastACheckDeadlineIsEnough() {
    assertThat(found.madeIn("forgetOnce").offHeap()).isEqualTo(new OffHeap(1, 0, 77, 0));
  }

  @Test
  void theShippedModelsCountZlibStreams() {
    assertThat(found.madeIn("keepInflater").holder()).isEqualTo(PROGRAM + "$Streams.open");
    assertThat(found.madeIn("keepInflater").offHeap().handles()).isEqualTo(2_000);
    assertThat(found.madeIn("keepDeflater").holder()).isEqualTo(PROGRAM + "$Packers.last");
    assertThat(found.madeIn("keepDeflater").offHeap().handles()).isEqualTo(1);
  }

  @Test
  void aShortRunWithNoTransactionIsToldOfItsBlocksAsBlocks() {
    Run run = Jvm.running(ForgottenBlocks.class).options("native=leaks").run();
    Run fixed = Jvm.running(ForgottenBlocks.class, "fixed").options("native=leaks").run();

    assertThat(NativeFindings.of(run).madeIn("main").offHeap().blocks())
        .isBetween(18_000L, 22_000L);
    assertThat(run.stderr()).contains(" blocks").doesNotContain("object", "No leak");
    assertThat(run.folder().resolve("report/report.html"))
        .content()
        .doesNotContainPattern("[0-9] objects?|no object");
    assertThat(fixed.completeReport().findings()).isEmpty();
  }

  @Test
  void theTwinsAreSilent() {
    Run fixed = Jvm.running(NativeLeaks.class, "fixed").options("native=leaks").run();

    assertThat(fixed.completeReport().findings()).isEmpty();
  }

  @Test
  void nothingOfThisIsLoadedUnlessAskedFor() {
    Run run = Jvm.running(NativeLeaks.class, "fixed").flags("-verbose:class").run();

    assertThat(run.stdout())
        .contains("LeakChaserHook")
        .doesNotContain(
            "io.leakchaser.offheap.", "LeakChaserNativeHook", "NativeAllocations", "NativeOptions");
  }

  @Test
  void nettyAndArenasStaySilentAndCorrectUnderGuards() {
    Run run = libraries().options("native=guard", "guardEvery=1000").run();

    assertThat(run.completeReport().findings()).isEmpty();
    assertThat(run.stdout()).contains("intact: 3000");
  }

  @Test
  void arenasThatAreNeverClosedLeak() {
    assumeTrue(Project.jdkVersion() >= 22, "Arena is final from JDK 22 on");

    NativeFindings leaks = NativeFindings.of(libraries("leaky").options("native=leaks").run());

    assertThat(leaks.findings()).hasSize(1);
    assertThat(leaks.madeIn("survivesArena").offHeap().blocks()).isBetween(1_200L, 1_800L);
  }

  private static Jvm libraries(String... arguments) {
    return Jvm.running(OffHeapLibraries.class, arguments)
        .libraries(ByteBuf.class, ReferenceCounted.class);
  }
}
