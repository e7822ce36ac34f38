package io.leakchaser.agent.report;

import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A report for a terminal or a log. No text ends in a line break. */
public final class TextReport {
  private static final String PREFIX = "LeakChaser: ";
  private static final int LABEL_WIDTH = 12;
  private static final int NOTES_SHOWN = 10;
  private static final int ADDING_LINES_SHOWN = 3;

  private TextReport() {}

  /** Each finding in full, a line for each note and warning, and the summary. */
  public static String render(Report report) {
    List<String> blocks = new ArrayList<>(DumpWording.preface(report));
    report.findings().forEach(finding -> blocks.add(render(finding, !report.dumps().isEmpty())));
    if (!report.notes().isEmpty()) {
      blocks.add(notes(report.notes(), !report.dumps().isEmpty()));
    }
    if (!report.gone().isEmpty()) {
      blocks.add(report.gone().stream().map(TextReport::gone).collect(Collectors.joining("\n")));
    }
    Listings.of(report, Listings.Room.TEXT).forEach(listing -> blocks.add(listing.text()));
    blocks.add(
        Stream.concat(
                report.warnings().stream().map(TextReport::render), Stream.of(summary(report)))
            .collect(Collectors.joining("\n")));
    return String.join("\n\n", blocks);
  }

  public static String render(Finding finding) {
    return render(finding, false);
  }

  private static String render(Finding finding, boolean ofDumps) {
    List<String> lines = new ArrayList<>();
    lines.add(title(finding));
    lines.add("  " + measures(finding));
    if (finding.secondsUntilFull() != null) {
      lines.add(
          "  At this pace "
              + PoolWording.exhaustion(finding.pool())
              + " in about "
              + Words.duration(finding.secondsUntilFull())
              + ". Severity: "
              + finding.severity()
              + ".");
    }
    if (finding.explanation() != null) {
      lines.add("  " + finding.explanation());
    }
    section("worse", Stream.ofNullable(finding.worse()).toList(), lines);
    Cause cause = finding.cause();
    if (cause != null) {
      section("why", Stream.ofNullable(cause.why()).toList(), lines);
      section("added at", firstFew(cause.add()), lines);
    }
    section("your code", Wording.ownCall(finding), lines);
    section("message", Stream.ofNullable(finding.message()).toList(), lines);
    if (finding.corruption() == null && !PoolWording.hasNoOwner(finding)) {
      section(
          "held by",
          finding.path().isEmpty()
              ? List.of(Wording.noPath(finding))
              : PathText.lines(finding.path()),
          lines);
    }
    section("also by", finding.otherHolders(), lines);
    section("library", Stream.ofNullable(finding.library()).toList(), lines);
    section(Wording.stackLabel(finding), Frames.brief(finding), lines);
    if (finding.corruption() != null) {
      NativeWording.history(finding.corruption())
          .forEach(event -> section(event.label(), event.rows(), lines));
    }
    if (finding.reason() == null) {
      String remedy =
          ofDumps
              ? "add " + Wording.ignoreArgument(List.of(finding), true)
              : Wording.ifIntended(finding);
      section("if intended", List.of(remedy), lines);
    } else {
      section("excused", List.of(finding.reason()), lines);
    }
    return join(lines);
  }

  /** One line. */
  public static String render(Warning warning) {
    return Words.inert(PREFIX + "warning: " + warning.message() + " [" + warning.code() + "]");
  }

  /** One line for a finding that is one no longer. */
  public static String withdrawal(Finding finding, boolean inBaseline) {
    return Words.inert(
        PREFIX
            + "finding "
            + finding.id()
            + " is withdrawn, as "
            + Objects.requireNonNullElse(finding.holder(), finding.className())
            + (inBaseline
                ? " is no longer markedly worse than in the baseline."
                : " has stopped growing."));
  }

  /** One line for a finding of the baseline that was not found again. */
  public static String gone(Finding finding) {
    return Words.inert(
        "GONE " + finding.id() + "  only in the baseline: " + Wording.headline(finding));
  }

  /** One line of the agent's own. */
  public static String line(String message) {
    return Words.inert(PREFIX + message);
  }

  /** One line, which shows any status but complete. */
  public static String summary(Report report) {
    StringBuilder line = new StringBuilder(PREFIX).append(Wording.outcome(report));
    if (!report.notes().isEmpty()) {
      line.append(", ").append(Words.count(report.notes().size(), "note"));
    }
    if (!report.gone().isEmpty()) {
      line.append(", ").append(Words.number(report.gone().size())).append(" gone");
    }
    if (!report.warnings().isEmpty()) {
      line.append(", ").append(Words.count(report.warnings().size(), "warning"));
    }
    long transactions =
        report.transactions().stream().mapToLong(Report.TransactionCount::count).sum();
    if (transactions > 0) {
      line.append(" (").append(Words.count(transactions, "transaction")).append(')');
    }
    return line.toString();
  }

  private static String notes(List<Finding> notes, boolean ofDumps) {
    List<String> lines = new ArrayList<>();
    for (Finding note : notes.subList(0, Math.min(notes.size(), NOTES_SHOWN))) {
      lines.add(title(note) + " (" + Wording.size(note) + "): " + note.reason());
    }
    if (notes.size() > NOTES_SHOWN) {
      lines.add(
          "... and "
              + Words.count(notes.size() - NOTES_SHOWN, "more note")
              + (ofDumps ? "; --format json lists all" : "; report=FOLDER lists all"));
    }
    return join(lines);
  }

  private static List<String> firstFew(List<String> frames) {
    int more = frames.size() - ADDING_LINES_SHOWN;
    return more <= 1
        ? frames
        : Stream.concat(
                frames.stream().limit(ADDING_LINES_SHOWN), Stream.of("... " + more + " more"))
            .toList();
  }

  static String title(Finding finding) {
    return Wording.label(finding) + " " + finding.id() + "  " + Wording.headline(finding);
  }

  private static String measures(Finding finding) {
    String usage = Wording.usage(finding);
    return Wording.size(finding) + pace(finding) + (usage == null ? "" : "; " + usage);
  }

  private static String pace(Finding finding) {
    Finding.Rate rate = Wording.rate(finding);
    String transaction = finding.transaction();
    boolean sizeUnknown = finding.offHeap() != null && finding.offHeap().bytes() == 0;
    if (rate == null || (sizeUnknown && !PoolWording.isCounted(finding.pool()))) {
      return transaction == null ? "" : ", from " + transaction;
    }
    String each = PoolWording.forEachTransaction(finding, rate);
    if (each != null) {
      return ", " + each + " for each " + (transaction == null ? "transaction" : transaction);
    }
    return ", "
        + PoolWording.forEachHour(finding, rate)
        + " an hour"
        + (transaction == null ? "" : ", from " + transaction);
  }

  private static void section(String label, List<String> rows, List<String> lines) {
    for (int i = 0; i < rows.size(); i++) {
      String margin = i == 0 ? label : "";
      lines.add("  " + margin + " ".repeat(LABEL_WIDTH - margin.length()) + rows.get(i));
    }
  }

  private static String join(List<String> lines) {
    return lines.stream().map(Words::inert).collect(Collectors.joining("\n"));
  }
}
