package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.live.Inspection;
import io.leakchaser.tracker.live.TestScope;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Warning;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.Watch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges all that a survey knows, and puts the report together. */
final class Reporter {
  private static final int MOST_NOTES = 40;
  private static final long TRIVIAL_BYTES = 256 << 10;

  private final Tracker tracker;
  private final CheckOptions options;
  private final HeapLevel heap;
  private final UseWatch useWatch;
  private final IgnoreList ignores;
  private final Supplier<List<Warning>> unmatchedPatterns;
  final Judge judge;
  private volatile List<Finding> lastFindings = List.of();
  private Set<String> probed = Set.of();
  private @Nullable Warning unexplainedGrowth;
  private float lastReportSeconds = Float.NEGATIVE_INFINITY;
  private boolean warnsOfUnmatched;

  Reporter(
      Tracker tracker,
      CheckOptions options,
      Heap jvm,
      HeapLevel heap,
      UseWatch useWatch,
      Supplier<List<Warning>> unmatchedPatterns) {
    this.tracker = tracker;
    this.options = options;
    this.heap = heap;
    this.useWatch = useWatch;
    this.unmatchedPatterns = unmatchedPatterns;
    ignores = new IgnoreList(options.ignores());
    judge = new Judge(options, heap, useWatch, ignores, jvm);
  }

  void setUnexplainedGrowth(@Nullable Warning warning) {
    unexplainedGrowth = warning;
  }

  List<Finding> lastFindings() {
    return lastFindings;
  }

  /** When the program was last reported on, asked or not. */
  float lastReportSeconds() {
    return lastReportSeconds;
  }

  Report ofLeakTest(Survey survey, TestScope scope) {
    Moment now = tracker.clock().now();
    List<Finding> written = new ArrayList<>(inspect(false));
    survey
        .toJudge(true)
        .forEach(watch -> written.add(judge.pronounce(watch, Evidence.Occasion.LEAK_TEST, now)));
    return assemble(status(survey, scope.hasLostRecords()), written, survey.gaps());
  }

  Report ofProgram(Survey survey, Trigger trigger) {
    Moment now = tracker.clock().now();
    List<Finding> written = new ArrayList<>(inspect(true));
    List<Watch> toProbe = new ArrayList<>();
    for (Watch watch : survey.toJudge(trigger != Trigger.AUTOMATIC)) {
      Finding finding = judge.pronounce(watch, trigger.occasion(), now);
      if (finding.count() > 0 && (finding.reason() == null || !isJdkTrivia(watch))) {
        written.add(finding);
      }
      if (finding.reason() == null || options.strict()) {
        toProbe.add(watch);
      }
    }
    probe(toProbe, trigger);

    List<Warning> warnings = new ArrayList<>(survey.gaps());
    boolean partial = tracker.ledger().hasLostExactRecords();
    if (options.strict() && trigger.endsTheRun() && survey.lookCount() == 1 && !toProbe.isEmpty()) {
      partial = true;
      warnings.add(
          new Warning(
              "not-watched",
              "strict=true needs two checks, since watching for use begins at the first, and this was the only one."));
    }
    if (unexplainedGrowth != null) {
      // Tests that passed before this warning existed must still pass.
      partial |= trigger != Trigger.CALL;
      warnings.add(unexplainedGrowth);
    }
    Inspection inspection = tracker.inspection();
    if (inspection != null) {
      warnings.addAll(inspection.warnings());
    }
    warnings.addAll(survey.identifierWarnings());
    // Early in the run, a class may not have been loaded yet, nor a holder have grown.
    warnsOfUnmatched |= trigger != Trigger.AUTOMATIC || now.seconds() >= options.patience();
    if (warnsOfUnmatched) {
      warnings.addAll(unmatchedPatterns.get());
      warnings.addAll(ignores.unmatched());
    }
    Report report = assemble(status(survey, partial), written, warnings);
    lastFindings = report.findings();
    lastReportSeconds = now.seconds();
    return report;
  }

  Report withNoVerdict() {
    return assemble(Report.Status.PARTIAL, List.of(), List.of());
  }

  /** Every program leaves such things in the JDK. They stay watched, but a note would be noise. */
  private static boolean isJdkTrivia(Watch watch) {
    Group group = watch.sighting().group();
    String holder = group.place().holder();
    Bound bound = group.bound();
    if (bound != null) {
      return bound.kind() == Bound.Kind.LOADED_CLASSES && !bound.isExceededBy(watch.count());
    }
    return group.isGrowth()
        && holder != null
        && FrameStrings.isJdk(holder)
        && watch.sighting().transaction() == null
        && !watch.isActive()
        && watch.bytes() < TRIVIAL_BYTES;
  }

  /** A check that broke down takes nothing back that was found before. */
  Report failed(Warning cause, boolean ofProgram) {
    return assemble(Report.Status.FAILED, ofProgram ? lastFindings : List.of(), List.of(cause));
  }

  private List<Finding> inspect(boolean whole) {
    Inspection inspection = tracker.inspection();
    List<Finding> found = inspection == null ? List.of() : inspection.findings(whole);
    found.forEach(finding -> ignores.match(finding.id(), Group.Place.UNKNOWN));
    return found;
  }

  private Report.Status status(Survey survey, boolean partial) {
    Inspection inspection = tracker.inspection();
    if (survey.gaps().contains(ExactLooks.NO_COLLECTION)) {
      return Report.Status.FAILED;
    }
    return partial || !survey.gaps().isEmpty() || (inspection != null && !inspection.isComplete())
        ? Report.Status.PARTIAL
        : Report.Status.COMPLETE;
  }

  /** Probes cost time while they are on, so automatic checks put them on only for news. */
  private void probe(List<Watch> watches, Trigger trigger) {
    Set<String> ids =
        watches.stream().map(watch -> watch.sighting().id()).collect(Collectors.toSet());
    boolean wanted =
        trigger != Trigger.AUTOMATIC
            || options.strict()
            || (!probed.containsAll(ids)
                && !heap.isNearlyFull()
                && options.maxPause().compareTo(useWatch.predictedPause()) >= 0);
    if (wanted && !trigger.endsTheRun()) {
      probed = ids;
      useWatch.watch(
          watches.stream().flatMap(watch -> watch.sighting().members().stream()).toList());
    }
  }

  private Report assemble(Report.Status status, List<Finding> written, List<Warning> warnings) {
    List<Finding> ranked =
        written.stream().sorted(Comparator.comparing(finding -> -finding.bytes())).toList();
    return new Report(
        Report.SCHEMA,
        status,
        tracker.regions().types().stream()
            .map(
                type ->
                    new Report.TransactionCount(
                        type.name(), type.isCheck() ? "CHECK" : "INFER", type.count()))
            .toList(),
        ranked.stream().filter(finding -> finding.reason() == null).toList(),
        ranked.stream().filter(finding -> finding.reason() != null).limit(MOST_NOTES).toList(),
        Stream.concat(tracker.warnings().all().stream(), warnings.stream()).toList());
  }
}
