package io.leakchaser;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TreeReportTest {
  @Test
  void aFindingOffersWhatTheTreeHas() {
    Map<String, Object> fields =
        Map.ofEntries(
            entry("id", "3f9c1a7e"),
            entry("kind", "leak"),
            entry("class", "a.Session"),
            entry("count", 19_950L),
            entry("bytes", 5e9),
            entry("estimated", true),
            entry("usage", "stale"),
            entry("staleness", 120),
            entry("transaction", "a.Api#handle"),
            entry("holder", "a.Audit.recent"),
            entry("otherHolders", List.of("a.Audit.byId")),
            entry("stack", List.of("a.Api.login(Api.java:41)")),
            entry(
                "path",
                List.of(
                    Map.of("via", "static", "name", "a.Audit.recent", "type", "a.Log"),
                    Map.of("via", "element", "name", "", "type", "a.Session"))),
            entry("rate", Map.of("objectsPerHour", 2, "bytesPerHour", 48.5)),
            entry("pool", "malloc"),
            entry("severity", "urgent"),
            entry("library", "libz.so.1"),
            entry(
                "cause",
                Map.of("pattern", "no-removal", "at", "a", "add", List.of("a"), "why", "w")),
            entry("text", "LEAK 3f9c1a7e"));

    Finding finding = TreeReport.of(Map.of("findings", List.of(fields))).findings().get(0);

    assertThat(finding)
        .hasToString("LEAK 3f9c1a7e")
        .extracting(
            Finding::id,
            Finding::kind,
            Finding::className,
            Finding::count,
            Finding::bytes,
            Finding::estimated,
            Finding::usage,
            Finding::staleness,
            Finding::transaction,
            Finding::holder,
            Finding::reason)
        .containsExactly(
            "3f9c1a7e",
            "leak",
            "a.Session",
            19_950L,
            5_000_000_000L,
            true,
            "stale",
            120L,
            "a.Api#handle",
            "a.Audit.recent",
            null);
    assertThat(finding.otherHolders()).containsExactly("a.Audit.byId");
    assertThat(finding.stack()).containsExactly("a.Api.login(Api.java:41)");
    assertThat(finding.path())
        .containsExactly("static a.Audit.recent (a.Log)", "element (a.Session)");
    assertThat(finding.rate()).isEqualTo(new Finding.Rate(null, null, 2, 48.5));
    assertThat(finding)
        .extracting(Finding::pool, Finding::severity, Finding::library)
        .containsExactly("malloc", "urgent", "libz.so.1");
    assertThat(finding.cause())
        .isEqualTo(new Finding.Cause("no-removal", "a", List.of("a"), List.of(), null, "w"));
  }

  @Test
  void notesAndWarningsAreNoLeaks() {
    Report report =
        TreeReport.of(
            Map.of(
                "status",
                "complete",
                "notes",
                List.of(Map.of("reason", "bounded")),
                "warnings",
                List.of(Map.of("code", "c", "message", "m")),
                "transactions",
                List.of(Map.of("name", "a.Api#handle", "mode", "INFER", "count", 3))));

    assertThatCode(report::assertNoLeaks).doesNotThrowAnyException();
    assertThat(report.notes()).extracting(Finding::reason).containsExactly("bounded");
    assertThat(report.warnings()).containsExactly(new Report.Warning("c", "m"));
    assertThat(report.transactions())
        .containsExactly(new Report.TransactionCount("a.Api#handle", "INFER", 3));
  }

  @Test
  void aFindingFailsWithTheText() {
    Report report =
        TreeReport.of(Map.of("status", "complete", "findings", List.of(Map.of()), "text", "LEAK"));

    assertThatThrownBy(report::assertNoLeaks).isInstanceOf(AssertionError.class).hasMessage("LEAK");
  }

  @Test
  void aPartialCheckFailsWithNoFinding() {
    Report report = TreeReport.of(Map.of("status", "partial", "text", "no room"));

    assertThatThrownBy(report::assertNoLeaks)
        .isInstanceOf(AssertionError.class)
        .hasMessage("no room");
  }
}
