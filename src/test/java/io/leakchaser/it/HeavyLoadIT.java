package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.leakchaser.it.programs.Flood;
import io.leakchaser.it.programs.Item;
import io.leakchaser.it.programs.Iterators;
import io.leakchaser.it.programs.LateLeak;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What keeps the agent cheap must not cost a finding. */
class HeavyLoadIT {
  @Test
  void eightMillionLeakedObjectsInATightHeapAreCounted() {
    assertCountsTheFlood(Jvm.running(Flood.class));
  }

  @Test
  @EnabledIfSystemProperty(named = "slow", matches = ".*")
  void withSamplingOffTheAgentThinsItsRecordsAndSaysSo() {
    JsonReport report = assertCountsTheFlood(Jvm.running(Flood.class).options("sampling=off"));

    assertThat(report.warningCodes()).containsExactly("memory-limit");
  }

  @Test
  void aLeakThatStartsLateAtAHotCleanSiteIsFound() {
    JsonReport report = Jvm.running(LateLeak.class).optimising().run().completeReport();

    JsonReport.Finding leak = report.heldBy(LateLeak.class.getName() + ".kept");
    assertThat(leak.className()).isEqualTo(Item.class.getName());
    assertThat(leak.count()).isCloseTo(400_000, withinPercentage(Expectations.COUNT_TOLERANCE));
  }

  @Test
  void iteratorsThatPileUpAreFound() {
    JsonReport report = Jvm.running(Iterators.class, "infer").optimising().run().completeReport();

    JsonReport.Finding leak = report.heldBy(Iterators.class.getName() + ".kept");
    assertThat(leak.className()).isEqualTo("java.util.ArrayList$Itr");
    assertThat(leak.count())
        .isCloseTo(Iterators.REQUESTS, withinPercentage(Expectations.COUNT_TOLERANCE));
  }

  @Test
  void oneIteratorEscapesACheckTransactionFromCodeThatWasCompiledBefore() {
    JsonReport report = Jvm.running(Iterators.class, "check").optimising().run().completeReport();

    JsonReport.Finding escape = report.heldBy(Iterators.class.getName() + ".last");
    assertThat(escape.kind()).isEqualTo("escape");
    assertThat(escape.className()).isEqualTo("java.util.ArrayList$Itr");
  }

  private static JsonReport assertCountsTheFlood(Jvm jvm) {
    JsonReport report =
        jvm.optimising().flags("-Xmx280m").timeLimit(Duration.ofMinutes(4)).run().completeReport();
    assertThat(report.findings()).hasSize(1);
    assertThat(report.heldBy(Flood.class.getName() + ".newest").count())
        .isCloseTo(Flood.OBJECTS, withinPercentage(Expectations.COUNT_TOLERANCE));
    return report;
  }
}
