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
    @Nullable String severity,
    @Nullable String pool,
    @Nullable CauseView cause,
    boolean hasOwner,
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
        finding.secondsUntilFull() == null ? null : finding.severity(),
        PoolWording.isHeap(finding) ? null : PoolWording.name(finding.pool()),
        finding.cause() == null ? null : CauseView.of(finding.cause()),
        !PoolWording.hasNoOwner(finding),
        figures(finding),
        Wording.noPath(finding),
        hasTrend(finding) ? GrowthChart.of(finding) : null,
        Wording.stackLabel(finding),
        runs.stream().map(run -> part(run, runs.size() == 1)).toList(),
        finding.corruption() == null ? List.of() : NativeWording.history(finding.corruption()),
        finding.reason() == null ? advice(finding, report) : List.of(),
        finding.reason() == null
            ? Wording.ignoreArgument(List.of(finding), !report.dumps().isEmpty())
            : null);
  }

  /** A few objects that escaped are no sign that more will. */
  private static boolean hasTrend(Finding finding) {
    return finding.kind().equals(Finding.LEAK) || finding.count() >= FEWEST_FOR_A_TREND;
  }

  /** The page has the option that ends the advice on a line of its own, where it can be copied. */
  private static List<String> advice(Finding finding, Report report) {
    boolean ofDumps = !report.dumps().isEmpty();
    String option = Wording.ignoreOption(finding);
    String pointer = ofDumps ? "this to the analyze command:" : "this to the java command:";
    return Wording.advice(finding, DumpWording.died(report)).stream()
        .map(line -> line.replace(option, pointer))
        .toList();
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
    boolean counted = PoolWording.isCounted(finding.pool());
    if (!counted) {
      figures.add(new Figure(Words.bytes((double) finding.bytes()), "retained"));
    }
    OffHeap kept = counted ? null : finding.offHeap();
    if (kept != null && kept.blocks() > 0) {
      figures.add(new Figure(Words.bytes((double) kept.bytes()), "of it off-heap"));
    }
    if (kept != null && kept.handles() > 0 && (kept.blocks() > 0 || finding.holder() != null)) {
      figures.add(new Figure(Words.number(kept.handles()), "native handles"));
    }
    figures.add(
        new Figure(
            Words.number(finding.count()),
            PoolWording.unit(finding)
                + (finding.count() == 1 ? "" : "s")
                + (finding.estimated() ? ", estimated" : "")));
    Finding.Rate rate = hasTrend(finding) ? Wording.rate(finding) : null;
    if (rate != null) {
      String each = PoolWording.forEachTransaction(finding, rate);
      if (each != null) {
        figures.add(new Figure(each, "for each transaction"));
      }
      figures.add(new Figure(PoolWording.forEachHour(finding, rate), "an hour at this pace"));
    }
    Double secondsUntilFull = finding.secondsUntilFull();
    if (secondsUntilFull != null) {
      figures.add(
          new Figure(
              Words.duration(secondsUntilFull), "until " + PoolWording.exhaustion(finding.pool())));
    }
    String usage = Wording.usage(finding);
    if (usage != null) {
      figures.add(new Figure(finding.usage(), usage));
    }
    return figures;
  }
}
