package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.it.programs.CopyingList;
import io.leakchaser.it.programs.DeadEntries;
import io.leakchaser.it.programs.DeadKeys;
import io.leakchaser.it.programs.EndlessWork;
import io.leakchaser.it.programs.LateClearing;
import io.leakchaser.it.programs.Shapes;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No leak hides behind its shape. */
class ShapesIT {
  @TestFactory
  Stream<DynamicTest> eachShapeIsFoundAndCounted() {
    return Expectations.of(Shapes.class, Jvm.running(Shapes.class).run().completeReport(), "leak");
  }

  @Test
  void clearedReferencesThatAreNeverDroppedAreALeak() {
    assertThat(Jvm.running(DeadEntries.class).run().completeReport().findings())
        .extracting(JsonReport.Finding::holder)
        .containsExactly(DeadEntries.class.getName() + ".listeners");
  }

  @ParameterizedTest
  @ValueSource(strings = {"queue", "none"})
  void youngCollectionsThatClearNothingDoNotHideDeadKeys(String queue) {
    assumeTrue(Project.jdkVersion() >= 23, "ZGC is generational from JDK 23 on");
    Run run =
        Jvm.running(DeadKeys.class, queue)
            // So that they are counted several times with no clearing between.
            .options("interval=3s")
            .flags(
                "-XX:+UseZGC", "-XX:+ZCollectionIntervalOnly", "-XX:ZCollectionIntervalMinor=0.3")
            .run();

    assertThat(run.completeReport().findings())
        .extracting(JsonReport.Finding::holder)
        .containsExactly(DeadKeys.class.getName() + ".states");
  }

  @Test
  void weakMapsThatOneLateCollectionClearedAreNoLeak() {
    Run run = Jvm.running(LateClearing.class).flags("-XX:+UseSerialGC", "-Xms200m", "-Xmn8m").run();

    assertThat(run.completeReport().findings()).isEmpty();
  }

  @Test
  void clearedReferencesThatAreDroppedAreNone() {
    assertThat(Jvm.running(DeadEntries.class, "fixed").run().completeReport().findings()).isEmpty();
  }

  @Test
  void aListThatCopiesItselfDoesNotSeemToSlowDown() {
    assertThat(Jvm.running(CopyingList.class).run().completeReport().findings())
        .extracting(JsonReport.Finding::holder)
        .containsExactly(CopyingList.class.getName() + ".listeners");
  }

  @Test
  void aTransactionThatNeverEndsLeaksThroughALocalVariable() {
    assertThat(Jvm.running(EndlessWork.class).run().completeReport().findings())
        .extracting(JsonReport.Finding::holder)
        .containsExactly(EndlessWork.Handler.class.getName() + ".retries");
  }
}
