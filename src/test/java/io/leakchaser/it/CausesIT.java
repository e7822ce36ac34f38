package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leakchaser.it.programs.Forgetful;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Why entries stay, and bounds that only the code tells, in a service that nobody asks. */
class CausesIT {
  private static final String IN = Forgetful.class.getName() + "$";

  @Test
  void eachFindingSaysWhyAndAHomeMadeCacheIsANote() throws IOException {
    try (Fork fork = Jvm.running(Forgetful.class).options("interval=400ms").start()) {
      fork.awaitFile("report/report.json", "removal-skipped");
      fork.awaitFile("report/report.json", "removal-misses");
      fork.awaitFile("report/report.json", "no-removal");
      fork.awaitOutput("  why ");
      Run run = fork.finish();

      JsonReport report = run.completeReport();
      assertThat(report.findings())
          .extracting(
              JsonReport.Finding::holder,
              finding -> finding.cause().pattern(),
              finding -> finding.cause().at())
          .containsExactlyInAnyOrder(
              tuple(IN + "Audit.entries", "no-removal", IN + "Audit.note(Forgetful.java:17)"),
              tuple(
                  IN + "Checkout.pending",
                  "removal-skipped",
                  IN + "Checkout.pay(Forgetful.java:26)"),
              tuple(
                  IN + "Prices.watchers",
                  "removal-misses",
                  IN + "Prices.quote(Forgetful.java:42)"));
      assertThat(report.heldBy(IN + "Checkout.pending").cause().why())
          .contains("IllegalStateException");
      assertThat(report.notes())
          .filteredOn(note -> note.holder().equals(IN + "Pages.rendered"))
          .singleElement()
          .matches(note -> note.reason().contains("of at most 100,000"));
      assertThat(run.stderr()).doesNotContain("piles up in " + IN + "Pages");
    }
  }
}
