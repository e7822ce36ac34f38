package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.Grouping;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Merging, ranking, ids and ignore. */
class GroupingIT {
  private static final String HEAVY =
      Grouping.PartsOfALeakedObjectAreNoFindings.class.getName() + ".kept";
  private static final String LIGHT =
      Grouping.OneSiteWithItsOwnHolderStandsApart.class.getName() + ".kept";

  private static JsonReport report;

  @BeforeAll
  static void run() {
    report = Jvm.running(Grouping.class).run().completeReport();
  }

  @TestFactory
  Stream<DynamicTest> oneBugIsOneFinding() {
    return Expectations.of(Grouping.class, report, "leak");
  }

  @Test
  void findingsAreRankedByTheMemoryThatTheyRetain() {
    assertThat(report.findings().get(0).holder()).isEqualTo(HEAVY);
    assertThat(report.heldBy(HEAVY).bytes())
        .isCloseTo(10_000_000L, withinPercentage(Expectations.COUNT_TOLERANCE));
    assertThat(report.findings())
        .isSortedAccordingTo(Comparator.comparingLong(Finding::bytes).reversed());
  }

  @Test
  void idsDifferBetweenBugsButNotBetweenRuns() {
    JsonReport other =
        Jvm.running(Grouping.class)
            .options("sampling=off")
            .flags("-XX:+UseSerialGC")
            .run()
            .completeReport();

    assertThat(ids(report))
        .hasSize(4)
        .doesNotHaveDuplicates()
        .containsExactlyInAnyOrderElementsOf(ids(other));
  }

  @Test
  void ignoreMakesNotesOfHoldersAndIdsAndWarnsOfWhatNeverMatched() {
    JsonReport ignoring =
        Jvm.running(Grouping.class)
            .options(
                "ignore=" + HEAVY + ";com.acme.Missing.field",
                "ignore=" + report.heldBy(LIGHT).id())
            .run()
            .completeReport();

    assertThat(ignoring.findings())
        .extracting(Finding::holder)
        .hasSize(2)
        .doesNotContain(HEAVY, LIGHT);
    assertThat(ignoring.notes())
        .filteredOn(note -> note.reason().toLowerCase(Locale.ROOT).contains("ignore"))
        .extracting(Finding::holder)
        .containsExactlyInAnyOrder(HEAVY, LIGHT);
    assertThat(ignoring.warnings("unmatched-ignore"))
        .singleElement()
        .asString()
        .contains("com.acme.Missing.field");
  }

  private static List<String> ids(JsonReport of) {
    return of.findings().stream().map(Finding::id).toList();
  }
}
