package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.Staleness;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether leaked objects are still used, as the second of two checks sees it. */
class StalenessIT {
  private static JsonReport report;

  @BeforeAll
  static void run() {
    report = Jvm.running(Staleness.class).run().completeReport();
  }

  @Test
  void aLeakThatNothingTouchesIsStale() {
    assertThat(report.heldBy(holder(Staleness.Untouched.class)).usage()).isEqualTo("stale");
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Staleness.CalledListeners.class,
        Staleness.CalledLambdas.class,
        Staleness.ReadFields.class
      })
  void aLeakThatIsStillUsedIsInUseAndStillAFinding(Class<?> scenario) {
    assertThat(report.heldBy(holder(scenario)).usage()).isEqualTo("in-use");
  }

  @Test
  void aUseThatCouldGoUnseenNeverReadsStale() {
    assertThat(report.heldBy(holder(Staleness.ReadArrays.class)).usage()).isIn("unknown", "in-use");
  }

  @Test
  void whatIsStaleButBoundedIsNoFinding() {
    assertThat(report.findingsOf(Staleness.UntouchedButBounded.class)).isEmpty();
  }

  @Test
  void nothingIsStaleBeforeTheThreshold() {
    JsonReport patient =
        Jvm.running(Staleness.class).options("staleness=1000000").run().completeReport();

    assertThat(patient.heldBy(holder(Staleness.Untouched.class)).usage()).isNotEqualTo("stale");
  }

  @Test
  void strictReportsWhatIsStaleWhetherOrNotItGrows() {
    JsonReport strict = Jvm.running(Staleness.class).options("strict=true").run().completeReport();

    assertThat(strict.findings())
        .extracting(Finding::holder, Finding::usage)
        .containsExactlyInAnyOrder(
            tuple(holder(Staleness.Untouched.class), "stale"),
            tuple(holder(Staleness.UntouchedButBounded.class), "stale"));
  }

  private static String holder(Class<?> scenario) {
    return scenario.getName() + ".kept";
  }
}
