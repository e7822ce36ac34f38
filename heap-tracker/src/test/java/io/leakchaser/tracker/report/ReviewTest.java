package io.leakchaser.tracker.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.paths.Step;
import io.leakchaser.tracker.report.Report.Status;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviewTest {
  private static final Finding KNOWN = leak("1", "a.B.list").build();

  @ParameterizedTest
  @CsvSource({
    "0, urgent",
    "3600, urgent",
    "3601, steady",
    "2592000, steady",
    "2592001, slow",
    ", steady"
  })
  void theSeverityFollowsTheTimeUntilFull(Double seconds, String severity) {
    assertThat(KNOWN.toBuilder().secondsUntilFull(seconds).build().severity()).isEqualTo(severity);
  }

  @Test
  void twiceTheRateIsStillKnownHoweverLongTheRun() {
    Report reviewed = against(KNOWN, leak("1", "a.B.list").count(1_000_000).rate(rate(2, 200)));

    assertThat(reviewed.findings()).isEmpty();
    assertThat(reviewed.notes()).extracting(Finding::reason).containsExactly(Finding.IN_BASELINE);
    assertThat(reviewed.gone()).isEmpty();
  }

  @Test
  void overTwiceTheRateInObjectsOrInBytesIsWorse() {
    assertThat(worse(leak("1", "a.B.list").rate(rate(2.1, 100)))).startsWith("2.1 times");
    assertThat(worse(leak("1", "a.B.list").rate(rate(1, 2_100)))).startsWith("21.0 times");
  }

  @Test
  void anotherHolderIsWorseWhicheverComesFirst() {
    assertThat(worse(leak("1", "a.B.list").otherHolders(List.of("a.C.map"))))
        .endsWith("holder a.C.map");
    assertThat(worse(leak("2", "a.C.map").otherHolders(List.of("a.B.list"))))
        .endsWith("holder a.C.map");
  }

  @Test
  void anotherClassIsWorse() {
    assertThat(worse(Finding.builder("1", Finding.LEAK, "a.Other").holder("a.B.list")))
        .isEqualTo("in the baseline it kept a.Item");
  }

  @Test
  void threadsFromAnotherMethodAreNewAndTheKnownOnesGone() {
    Report reviewed = against(leak("1", "java.lang.Thread").build(), leak("2", "java.lang.Thread"));

    assertThat(reviewed.findings()).extracting(Finding::id).containsExactly("2");
    assertThat(reviewed.gone()).extracting(Finding::id).containsExactly("1");
  }

  @Test
  void theSameOneEscapeInAShorterRunIsKnown() {
    FindingBuilder escape = Finding.builder("1", Finding.ESCAPE, "a.Item").count(1);
    Finding known = escape.rate(rate(0.01, 1)).build();

    assertThat(against(known, escape.rate(rate(0.1, 10))).findings()).isEmpty();
    assertThat(against(known, escape.count(10)).findings()).hasSize(1);
  }

  @Test
  void nothingIsGoneThatIsStillWatchedOrCouldNotBeChecked() {
    assertThat(against(KNOWN, KNOWN.toBuilder().reason(Finding.BEING_WATCHED)).gone()).isEmpty();
    assertThat(against(KNOWN, KNOWN.toBuilder().reason("it has levelled off")).gone()).hasSize(1);
    assertThat(new Review(List.of(), of(KNOWN)).apply(of(Status.PARTIAL)).gone()).isEmpty();
  }

  @Test
  void aReviewedReportServesAsABaselineAndIsJudgedAnewByAnother() {
    Report reviewed = against(KNOWN, KNOWN.toBuilder());

    assertThat(new Review(List.of(), reviewed).apply(of(KNOWN)).findings()).isEmpty();
    assertThat(new Review(List.of(), of()).apply(reviewed).findings()).containsExactly(KNOWN);
  }

  @Test
  void ignoringOneHolderDoesNotHideAnother() {
    Report report = of(leak("1f", "a.B$C.list").otherHolders(List.of("a.D.map")).build());

    assertThat(new Review(List.of("a.B.C#list"), null).apply(report).findings())
        .extracting(Finding::explanation)
        .containsExactly("ignore=a.B.C#list does not cover a.D.map.");
    assertThat(new Review(List.of("a.B$C.list", " a.D.map"), null).apply(report).findings())
        .isEmpty();
    assertThat(new Review(List.of("1F"), null).apply(report).findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"GET/pay, GET", "pay?t, pay", "user=a/b, user", "bob@acme, bob", "pool-1, pool-1"})
  void aThreadsNameIsCutWhereverItIs(String name, String cut) {
    Finding finding =
        KNOWN.toBuilder()
            .path(List.of(new Step("thread", name, "a.T", false, false)))
            .explanation("Threads like \"" + name + "\" run.")
            .build();
    Dump dump =
        new Dump(
            "f",
            "t",
            0,
            0,
            0,
            new Dump.OutOfMemory(null, false, null, name, List.of(), List.of(), List.of()));

    Report reviewed = new Review(List.of(), null).apply(of(finding).withDumps(List.of(dump)));

    assertThat(reviewed.findings().get(0).path().get(0).name()).isEqualTo(cut);
    assertThat(reviewed.findings().get(0).explanation())
        .isEqualTo("Threads like \"" + cut + "\" run.");
    assertThat(reviewed.dumps().get(0).outOfMemory().thread()).isEqualTo(cut);
  }

  private static String worse(FindingBuilder now) {
    Report reviewed = against(KNOWN, now);
    assertThat(reviewed.gone()).isEmpty();
    return reviewed.findings().get(0).worse();
  }

  private static Report against(Finding known, FindingBuilder now) {
    return new Review(List.of(), of(known)).apply(of(now.build()));
  }

  private static Report of(Finding... verdicts) {
    return of(Status.COMPLETE).withVerdicts(List.of(verdicts));
  }

  private static Report of(Status status) {
    return new Report(1, status, List.of(), List.of(), List.of(), List.of());
  }

  private static FindingBuilder leak(String id, String holder) {
    return Finding.builder(id, Finding.LEAK, "a.Item").holder(holder).count(100).rate(rate(1, 100));
  }

  private static Finding.Rate rate(double objects, double bytes) {
    return new Finding.Rate(objects, bytes, 0, 0);
  }
}
