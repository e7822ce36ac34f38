package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.Growth;
import io.leakchaser.it.programs.LivingIdentifiers;
import io.leakchaser.it.programs.TenLines;
import io.leakchaser.it.programs.ThreadsAndClasses;
import io.leakchaser.it.programs.Unmarked;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Tier H. */
class InferModeIT {
  @TestFactory
  Stream<DynamicTest> whatKeepsPilingUpIsALeak() {
    return Expectations.of(
        Growth.class, Jvm.running(Growth.class).optimising().run().completeReport(), "leak");
  }

  @TestFactory
  Stream<DynamicTest> threadsAndClassesHaveTheirOwnHolders() {
    return Expectations.of(
        ThreadsAndClasses.class,
        Jvm.running(ThreadsAndClasses.class).run().completeReport(),
        "leak");
  }

  @TestFactory
  Stream<DynamicTest> identifiersThatStayAliveLeaveGrowthToJudge() {
    JsonReport report = Jvm.running(LivingIdentifiers.class).run().completeReport();
    String warnings = String.join("\n", report.warnings("identifier-alive"));
    return Stream.concat(
        Expectations.of(LivingIdentifiers.class, report, "leak"),
        Stream.of(
            dynamicTest(
                "AWarningNamesEachSuchTransaction",
                () ->
                    assertThat(warnings)
                        .contains(
                            LivingIdentifiers.LeakUnderALiteralIsFound.class.getName(),
                            LivingIdentifiers.LeakThatHoldsItsIdentifierIsFound.class.getName(),
                            LivingIdentifiers.TurnoverUnderAnEnumIsNoLeak.class.getName())
                        .doesNotContain(
                            LivingIdentifiers.IdentifierThatDiesIsNoCauseForAWarning.class
                                .getName()))));
  }

  @Test
  void withNoTransactionALeakIsFoundByTheClock() {
    assertThat(Jvm.running(Unmarked.class).run().completeReport().findings())
        .extracting(Finding::kind, Finding::holder, Finding::transaction)
        .containsExactly(tuple("leak", Unmarked.Handler.class.getName() + ".recent", null));
  }

  @Test
  void tenLinesThatLeakAndExitAreNamedWithNoOptionAndNoFlag() {
    Run run = Launch.bare().with("-javaagent:" + Project.AGENT_JAR).program(TenLines.class).run();

    assertThat(run.stderr())
        .contains("byte[] piles up in " + TenLines.class.getName() + ".kept", "100,000 objects");
  }

  @Test
  void withNoTransactionTurnoverIsSilent() {
    assertThat(Jvm.running(Unmarked.class, "fixed").run().completeReport().findings()).isEmpty();
  }
}
