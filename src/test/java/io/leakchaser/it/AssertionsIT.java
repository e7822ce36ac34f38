package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.leakchaser.it.programs.Assertions;
import io.leakchaser.it.programs.Holders;
import io.leakchaser.it.programs.Liveness;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Tier L, and with it the meaning of alive and of the holder. */
class AssertionsIT {
  @TestFactory
  Stream<DynamicTest> assertionsFailOnlyWhenBroken() {
    Run run = Jvm.running(Assertions.class).run();
    JsonReport report = run.completeReport();
    Class<?> broken = Assertions.DiesBeforeFailsWhenOnlyTheSecondIsDead.class;
    return Stream.concat(
        Expectations.of(Assertions.class, report, "assertion"),
        Stream.of(
            dynamicTest(
                "TheMessageIsPrinted", () -> assertThat(run.stderr()).contains(Assertions.MESSAGE)),
            dynamicTest(
                "TheStackStartsWhereTheAssertionWasMade",
                () ->
                    assertThat(report.heldBy(broken.getName() + ".kept").stack().get(0))
                        .startsWith(broken.getName() + ".run(Assertions.java:"))));
  }

  @TestFactory
  Stream<DynamicTest> aliveMeansStronglyReachable() {
    return Expectations.of(
        Liveness.class, Jvm.running(Liveness.class).run().completeReport(), "assertion");
  }

  @TestFactory
  Stream<DynamicTest> theHolderIsTheFieldThatAMaintainerWouldChange() {
    return Expectations.of(
        Holders.class, Jvm.running(Holders.class).run().completeReport(), "assertion");
  }
}
