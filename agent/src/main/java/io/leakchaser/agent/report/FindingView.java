package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.OffHeap;
import io.leakchaser.tracker.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A finding or note, worded for the template. */
record FindingView(
    Finding finding,
    String anchor,
    String label,
    String headline,
    String size,
    List<Figure> figures,
    String noPath,
    @Nullable GrowthChart chart,
    String stackLabel,
    List<StackPart> stack,
    List<NativeWording.Section> history,
    List<String> advice,
    @Nullable String ignore) {

  private static final int FEWEST_FOR_A_TREND = 10;

  record Figure(String value, String caption) {}

  /** Frames in view or, with a summary, folded under it. */
  record StackPart(@Nullable String summary, List<String> frames) {}

  static FindingView of(Finding finding, Report report) {
    List<Frames.Run> runs = Frames.runs(finding);
    return new FindingView(
        finding,
        (finding.reason() == null ? "finding-" : "note-") + finding.id(),
        Wording.label(finding),
        Wording.headline(finding),
        Wording.size(finding),
        figures(finding),
        Wording.noPath(finding),
        hasTrend(finding) ? GrowthChart.of(finding) : null,
        Wording.stackLabel(finding),
        runs.stream().map(run -> part(run, runs.size() == 1)).toList(),
        finding.corruption() == null ? List.of() : NativeWording.history(finding.corruption()),
        finding.reason() == null ? advice(finding, !report.dumps().isEmpty()) : List.of(),
        finding.reason() == null ? ignore(finding, !report.dumps().isEmpty()) : null);
  }

  /** A few objects that escaped are no sign that more will. */
  private static boolean hasTrend(Finding finding) {
    return finding.kind().equals(Finding.LEAK) || finding.count() >= FEWEST_FOR_A_TREND;
  }

  /** The page has the option that ends the advice on a line of its own, where it can be copied. */
  private static List<String> advice(Finding finding, boolean ofDumps) {
    String option = "ignore=" + Wording.ignorable(finding);
    String pointer = ofDumps ? "this to the analyze command:" : "this to the java command:";
    return Wording.advice(finding).stream().map(line -> line.replace(option, pointer)).toList();
  }

  private static String ignore(Finding finding, boolean ofDumps) {
    return ofDumps
        ? DumpWording.ignore(finding)
        : "-Dleakchaser.ignore=" + Words.shellWord(Wording.ignorable(finding));
  }

  private static StackPart part(Frames.Run run, boolean wholeStack) {
    if (!run.library() || wholeStack) {
      return new StackPart(null, run.frames());
    }
    String vendors =
        run.frames().stream()
            .map(Frames::vendor)
            .filter(vendor -> !vendor.isEmpty())
            .distinct()
            .limit(3)
            .collect(Collectors.joining(", "));
    String count = Words.count(run.frames().size(), "library frame");
    return new StackPart(vendors.isEmpty() ? count : count + ": " + vendors, run.frames());
  }

  private static List<Figure> figures(Finding finding) {
    List<Figure> figures = new ArrayList<>();
    if (finding.corruption() != null) {
      return List.of(new Figure(finding.corruption().fault(), Wording.size(finding)));
    }
    figures.add(new Figure(Words.bytes((double) finding.bytes()), "retained"));
    OffHeap kept = finding.offHeap();
    if (kept != null && kept.blocks() > 0) {
      figures.add(new Figure(Words.bytes((double) kept.bytes()), "of it off-heap"));
    }
    if (kept != null && kept.handles() > 0) {
      figures.add(new Figure(Words.number(kept.handles()), "native handles"));
    }
    figures.add(
        new Figure(
            Words.number(finding.count()),
            (finding.count() == 1 ? "object" : "objects")
                + (finding.estimated() ? ", estimated" : "")));
    Finding.Rate rate = hasTrend(finding) ? Wording.rate(finding) : null;
    if (rate != null) {
      if (rate.bytesPerTransaction() != null) {
        figures.add(new Figure(Words.bytes(rate.bytesPerTransaction()), "for each transaction"));
      }
      figures.add(new Figure(Words.bytes(rate.bytesPerHour()), "an hour at this pace"));
    }
    Double secondsUntilFull = finding.secondsUntilFull();
    if (secondsUntilFull != null) {
      figures.add(new Figure(Words.duration(secondsUntilFull), "until the heap is full"));
    }
    String usage = Wording.usage(finding);
    if (usage != null) {
      figures.add(new Figure(finding.usage(), usage));
    }
    return figures;
  }
}
