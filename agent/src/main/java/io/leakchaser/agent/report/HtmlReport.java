package io.leakchaser.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Warning;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** A report as one page, with no script and nothing to fetch. */
public final class HtmlReport {
  private record Page(
      String outcome,
      String status,
      boolean complete,
      boolean healthy,
      boolean needsIndex,
      List<FindingView> findings,
      List<FindingView> notes,
      List<Warning> warnings,
      List<TransactionRow> transactions) {}

  private record TransactionRow(String name, String mode, String count) {}

  private HtmlReport() {}

  public static String render(Report report) {
    boolean complete = report.status() == Report.Status.COMPLETE;
    Page page =
        new Page(
            Wording.outcome(report),
            Wording.status(report),
            complete,
            complete && report.findings().isEmpty(),
            report.findings().size() > 1,
            report.findings().stream().map(FindingView::of).toList(),
            report.notes().stream().map(FindingView::of).toList(),
            report.warnings(),
            report.transactions().stream()
                .map(
                    each ->
                        new TransactionRow(each.name(), each.mode(), Words.number(each.count())))
                .toList());
    return Mustache.compiler()
        .withFormatter(value -> Words.inert(value.toString()))
        .withLoader(name -> new StringReader(resource(name)))
        .compile(resource("report.mustache"))
        .execute(page);
  }

  private static String resource(String name) {
    try (InputStream in =
        Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
