package io.leakchaser.agent.report;

import static io.leakchaser.agent.report.Samples.leakWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.report.Corruption;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Origin;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Report.Status;
import java.util.List;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
  @Test
  void thePageShowsEachPartOfAFinding() {
    assertThat(HtmlReport.render(Samples.report()))
        .containsPattern("<li class=\"holder\">\\s*<code>com.acme.Audit.recent</code>")
        .contains(
            "<title>LeakChaser: 1 leak and 1 failed assertion found</title>",
            "From 0 to 19,950 objects over 20,000 transactions",
            "<summary>2 library frames: org.example, java.lang</summary>",
            "Remove each object from com.acme.Audit.recent",
            "<blockquote>one screen at a time</blockquote>",
            "it has levelled off",
            "unmatched-pattern");
  }

  @Test
  void thePageFetchesNothingAndRunsNothing() {
    assertThat(HtmlReport.render(Samples.report()))
        .doesNotContain("<script", "src=", "url(", "@import")
        .doesNotContainPattern("href=\"(?!#|data:)");
  }

  @Test
  void markupInNamesStaysText() {
    assertThat(HtmlReport.render(Samples.filledWith("\"><img>{{outcome}}\033")))
        .doesNotContainIgnoringCase("<img")
        .doesNotContain("\033")
        .contains("&quot;&gt;&lt;img&gt;{{outcome}}\\u001b");
  }

  @Test
  void onlyACompleteCheckLooksHealthy() {
    assertThat(HtmlReport.render(Samples.reportOf(Status.COMPLETE)))
        .contains("<h1 class=\"healthy\">No leak found")
        .doesNotContain("gone unseen");
    assertThat(HtmlReport.render(Samples.reportOf(Status.FAILED)))
        .contains("<h1>The check failed", "gone unseen");
  }

  @Test
  void theChartIsScaledToRoundNumbers() {
    GrowthChart chart = GrowthChart.of(leakWith());

    assertThat(chart.line()).isEqualTo("0.0,100.0 25.0,76.5 50.0,49.3 100.0,0.3");
    assertThat(chart.rows())
        .extracting(GrowthChart.Tick::label)
        .containsExactly("0", "5k", "10k", "15k", "20k");
  }

  @Test
  void withNoTransactionTheChartRunsByTheClock() {
    Finding leak =
        leakWith(
            "rate",
            new Finding.Rate(null, null, 1, 1),
            "growth",
            List.of(new Finding.Point(0, 0), new Finding.Point(600_000, 7)));

    assertThat(GrowthChart.of(leak).description()).isEqualTo("From 0 to 7 objects over 10 minutes");
  }

  @Test
  void theTopSaysWhatTheReportIsAbout() {
    Origin origin =
        new Origin(
            "shop.jar",
            "OpenJDK 21",
            "2011-06-04T09:30:00Z",
            "shop-1",
            7L,
            "2011-06-04T08:00:00.120Z");

    assertThat(HtmlReport.render(Samples.report().from(origin)))
        .containsSubsequence(
            "shop.jar",
            "OpenJDK 21",
            "7 on shop-1, started 2011-06-04 08:00:00 UTC",
            "2011-06-04 09:30:00 UTC",
            "comes first",
            "<main>");
  }

  @Test
  void theTimeUntilTheHeapIsFullIsShown() {
    assertThat(pageOf(leakWith("secondsUntilFull", 10_800)))
        .containsPattern("3 hours</strong> <span[^>]*>until the heap is full");
    assertThat(pageOf(leakWith())).doesNotContain("until the heap is full");
  }

  @Test
  void theIgnoreOptionIsQuotedForAShell() {
    assertThat(pageOf(leakWith("holder", "a.B$C.list")))
        .contains("-Dleakchaser.ignore&#x3D;&#39;a.B$C.list&#39;</code>");
  }

  @Test
  void aLongNameWrapsBetweenItsPartsButIsCopiedWhole() {
    String holder = "com.acme.billing.Ledger$Page.entries";

    assertThat(
            pageOf(leakWith("holder", holder, "stack", List.of("com.acme.Api.login(Api.java:4)"))))
        .contains(
            "com.<wbr>acme.<wbr>billing.<wbr>Ledger<wbr>$Page.<wbr>entries</h2>",
            "login<wbr>(Api.java:4)",
            "&#39;" + holder + "&#39;");
  }

  @Test
  void aHolderThatIsBeingWatchedIsNoAllClear() {
    List<Finding> notes = List.of(leakWith("reason", Finding.BEING_WATCHED));
    Report report = new Report(1, Status.COMPLETE, List.of(), List.of(), notes, List.of());

    assertThat(HtmlReport.render(report))
        .contains("<h1>No leak found yet, but 1 growing holder is being watched");
  }

  @Test
  void aFewEscapesGetNoPaceAndNoChart() {
    assertThat(pageOf(leakWith("kind", "escape", "count", 3))).doesNotContain("an hour", "<svg");
    assertThat(pageOf(leakWith("kind", "escape"))).contains("an hour", "<svg");
  }

  @Test
  void aNoteCanBeLinkedTo() {
    String anchor = "note-" + Samples.report().notes().get(0).id();

    assertThat(HtmlReport.render(Samples.report())).contains("id=\"" + anchor, "href=\"#" + anchor);
  }

  @Test
  void theChartOfOneArrayCountsElements() {
    assertThat(GrowthChart.of(leakWith("class", "int[]", "count", 1)).description())
        .startsWith("From 0 to 19,950 elements");
  }

  @Test
  void pointsAtOneMomentMakeNoChart() {
    List<Finding.Point> points = List.of(new Finding.Point(0, 0), new Finding.Point(0, 7));

    assertThat(GrowthChart.of(leakWith("growth", points))).isNull();
  }

  @Test
  void theCauseComesFirstInAFinding() {
    Cause cause =
        new Cause(
            Cause.REMOVAL_SKIPPED,
            "a.B.pay(B.java:46)",
            List.of("a.B.pay(B.java:45)"),
            List.of("a.B.pay(B.java:47)"),
            0.95,
            "not when it throws");

    assertThat(pageOf(leakWith("cause", cause)))
        .containsSubsequence(
            "</h2>",
            "not when it throws",
            "B.java:46",
            "B.java:45",
            "B.java:47",
            "95 removed for every 100 added",
            "retained");
  }

  @Test
  void theProcessIsDrawnByItsPartsAndItsPools() {
    assertThat(HtmlReport.render(Samples.report().withProcess(Samples.process("heap"))))
        .containsSubsequence(
            "400 MB resident, of a limit of 512 MB",
            "300 MB, 75%",
            "width: 75.0%",
            "unexplained",
            "1 MB, no known limit",
            "level full",
            "1,000 of 1,024");
  }

  @Test
  void oneOptionIgnoresEveryFindingAndEachOfItsHolders() {
    Report report =
        Samples.reportOf(
            Status.COMPLETE,
            leakWith("otherHolders", List.of("a.B.byId")),
            leakWith("holder", "a.C.list"));

    assertThat(HtmlReport.render(report))
        .contains(
            "-Dleakchaser.ignore&#x3D;&#39;com.acme.Audit.recent;a.B.byId;a.C.list&#39;</code>");
  }

  @Test
  void guardEveryIsToBeLoweredOnlyWhereItHasRun() {
    assertThat(pageOf(overrunFoundBy(Corruption.FREE)))
        .contains("checkGuards()")
        .doesNotContain("guardEvery");
    assertThat(pageOf(overrunFoundBy(Corruption.PERIODIC))).contains("lower guardEvery");
  }

  private static Finding overrunFoundBy(String event) {
    Corruption.Point intact = new Corruption.Point(Corruption.ALLOCATION, 1, List.of());
    Corruption.Point found = new Corruption.Point(event, 2, List.of());
    return leakWith(
        "kind",
        "corruption",
        "corruption",
        new Corruption(Corruption.OVERRUN, 8, 8L, 8L, List.of(), intact, found));
  }

  private static String pageOf(Finding finding) {
    return HtmlReport.render(Samples.reportOf(Status.COMPLETE, finding));
  }
}
