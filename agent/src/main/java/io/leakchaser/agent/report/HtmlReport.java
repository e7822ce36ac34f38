package io.leakchaser.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A report as one page, with no script and nothing to fetch. */
public final class HtmlReport {
  private record Page(
      Mustache.Lambda wrap,
      Masthead masthead,
      String status,
      boolean complete,
      boolean healthy,
      boolean needsIndex,
      boolean ofDumps,
      List<DeathWording> deaths,
      List<Listing> listings,
      @Nullable HeapPicture pictureFirst,
      @Nullable HeapPicture pictureLast,
      @Nullable ProcessPicture process,
      List<FindingView> findings,
      @Nullable String ignoreAll,
      List<FindingView> gone,
      List<FindingView> notes,
      List<Warning> warnings,
      List<TransactionRow> transactions) {}

  private record TransactionRow(String name, String mode, String count) {}

  private HtmlReport() {}

  public static String render(Report report) {
    boolean complete = report.status() == Report.Status.COMPLETE;
    // Of one dump the picture is the answer; elsewhere the findings are.
    boolean oneDump = report.dumps().size() == 1;
    HeapPicture picture = HeapPicture.of(report);
    Page page =
        new Page(
            (text, out) -> out.write(LongNames.withBreaks(text.execute())),
            Masthead.of(report),
            Wording.status(report),
            complete,
            complete
                && report.findings().isEmpty()
                && Masthead.watched(report) == 0
                && !oneDump
                && !DumpWording.died(report),
            report.findings().size() > 1 && !oneDump,
            !report.dumps().isEmpty(),
            DeathWording.of(report),
            Listings.of(report, Listings.Room.PAGE),
            oneDump ? picture : null,
            oneDump ? null : picture,
            report.process() == null ? null : ProcessPicture.of(report.process()),
            report.findings().stream().map(one -> FindingView.of(one, report)).toList(),
            report.findings().size() > 1
                ? Wording.ignoreArgument(report.findings(), !report.dumps().isEmpty())
                : null,
            report.gone().stream().map(one -> FindingView.of(one, report)).toList(),
            report.notes().stream().map(one -> FindingView.of(one, report)).toList(),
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
