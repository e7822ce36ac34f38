package io.leakchaser.tracker.check;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.confirm.ExactLooks;
import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.explain.OwnCode;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.explain.UseWatch;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.regions.TransactionType;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.FindingBuilder;
import io.leakchaser.tracker.report.FindingIds;
import io.leakchaser.tracker.report.FindingWriter;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.track.TestScope;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.verdict.Bug;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Rule;
import io.leakchaser.tracker.verdict.Verdict;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.Rise;
import io.leakchaser.tracker.watch.Watch;
import io.leakchaser.tracker.watch.Watches;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has all that a survey knows judged, and puts the report together. */
final class Reporter {
  private static final int MOST_NOTES = 40;

  /** So many holders' code is read for one report, and more for as long as that is quick. */
  private static final int FEWEST_READ = 6;

  private static final long NANOS_FOR_MORE = 3_000_000_000L;
  private static final long ROOM_TO_READ = 24 << 20;
  private static final double SECONDS_TO_READ = 5;

  /**
   * A holder's code is read when it has grown for one of so many parts of the time to a verdict.
   */
  private static final int WATCHED_PARTS = 20;

  private static final long TRIVIAL_BYTES_OF_THE_APPLICATION = 8 << 10;
  private static final long TRIVIAL_BYTES = 256 << 10;

  private final Tracker tracker;
  private final Checker.Shared shared;
  private final PoolWatch pools;
  private final CheckOptions options;
  private final Supplier<List<Warning>> unmatchedPatterns;

  private @Nullable Judge judge;
  private volatile List<Finding> lastFindings = List.of();
  private volatile String exitingThread = "main";
  private Set<String> probed = Set.of();
  private double lastReportSeconds = Double.NEGATIVE_INFINITY;
  private boolean warnsOfUnmatched;

  Reporter(
      Checker.Shared shared,
      PoolWatch pools,
      CheckOptions options,
      Supplier<List<Warning>> unmatchedPatterns) {
    this.pools = pools;
    tracker = shared.tracker();
    this.shared = shared;
    this.options = options;
    this.unmatchedPatterns = unmatchedPatterns;
  }

  private List<Judge.Judged> judge(
      Survey survey, Evidence.Occasion occasion, boolean snapshotIsFresh) {
    judge = judge == null ? new Judge(shared, pools.levels, options) : judge;
    return judge.judge(survey, occasion, snapshotIsFresh, exitingThread);
  }

  /** Judges when the code of each holder that would be a finding, or soon may be, has been read. */
  private List<Judge.Judged> judgeByTheCode(
      Survey survey, Evidence.Occasion occasion, boolean snapshotIsFresh) {
    List<Judge.Judged> bugs = judge(survey, occasion, snapshotIsFresh);
    long began = System.nanoTime();
    for (int read = 0;
        (read < FEWEST_READ || System.nanoTime() - began < NANOS_FOR_MORE)
            && hasRoomToRead(occasion)
            && bugs.stream()
                .map(Judge.Judged::bug)
                .sorted(Comparator.comparing(bug -> -bug.bytes()))
                .filter(this::isWorthReading)
                .anyMatch(bug -> shared.inquiries().read(bug.head().pile().key()));
        read++) {
      bugs = judge(survey, occasion, snapshotIsFresh);
    }
    return bugs;
  }

  /** A check that was asked for cannot wait for a calmer time. */
  private boolean hasRoomToRead(Evidence.Occasion occasion) {
    return !shared.level().isNearlyFull()
        && pools.levels.fullest() < Level.NEARLY_FULL
        && shared.level().max() - shared.level().live() > ROOM_TO_READ
        && shared
            .level()
            .isSafeForNewCode(occasion == Evidence.Occasion.UNASKED ? SECONDS_TO_READ : 0);
  }

  /** Many holders grow for a while as a service warms up. */
  private boolean isWorthReading(Bug bug) {
    Evidence evidence = bug.head().evidence();
    Rise rise = evidence.growth().rise();
    return bug.isFinding()
        || (bug.head().rule() == Rule.WATCHED
            && rise != null
            && evidence.circumstances().occasion() != Evidence.Occasion.EXIT
            && rise.seconds() >= options.patience() / WATCHED_PARTS);
  }

  /** While a leak test runs, so that counters see the rest of its calls. */
  void inquire(Survey survey) {
    judgeByTheCode(survey, Evidence.Occasion.LEAK_TEST, true);
    shared.inquiries().count(true);
  }

  void exitsOn(String thread) {
    exitingThread = thread;
  }

  List<Finding> lastFindings() {
    return lastFindings;
  }

  /** When the program was last reported on, asked or not. */
  double lastReportSeconds() {
    return lastReportSeconds;
  }

  /** Whether an automatic report would have other findings than the last one. */
  boolean hasNews(Survey survey) {
    return !idsOf(judge(survey, Evidence.Occasion.UNASKED, false).stream())
        .equals(
            lastFindings.stream()
                .filter(one -> one.corruption() == null)
                .map(Finding::id)
                .collect(Collectors.toSet()));
  }

  Set<String> idsOfViolations(Survey survey) {
    return idsOf(
        judge(survey, Evidence.Occasion.UNASKED, false).stream()
            .filter(one -> one.head().claim() != Evidence.Claim.GROWTH));
  }

  private static Set<String> idsOf(Stream<Judge.Judged> bugs) {
    return bugs.filter(one -> one.bug().isFinding())
        .map(one -> FindingIds.of(one.head()))
        .collect(Collectors.toSet());
  }

  Report ofLeakTest(Survey survey, TestScope scope) {
    List<Finding> written = new ArrayList<>(inspect(false));
    shared.inquiries().count(true);
    judgeByTheCode(survey, Evidence.Occasion.LEAK_TEST, true).stream()
        .filter(this::isWorthTelling)
        .map(this::write)
        .forEach(written::add);
    return assemble(
        status(survey, !survey.gaps().isEmpty() || scope.hasLostRecords()), written, survey.gaps());
  }

  Report ofProgram(Survey survey, Trigger trigger) {
    double now = tracker.clock().seconds();
    List<Judge.Judged> bugs =
        trigger == Trigger.SIGNAL
            ? judge(survey, trigger.occasion(), false)
            : judgeByTheCode(survey, trigger.occasion(), trigger != Trigger.AUTOMATIC);
    if (trigger != Trigger.AUTOMATIC && !trigger.endsTheRun()) {
      shared.inquiries().count(true);
    }
    List<Finding> written = new ArrayList<>(inspect(true));

    bugs.stream().filter(this::isWorthTelling).map(this::write).forEach(written::add);
    bugs.forEach(one -> remember(one.bug(), survey.watches));
    List<Sighting> toProbe =
        bugs.stream()
            .filter(one -> one.bug().isFinding() || one.bug().head().rule() == Rule.STRICT)
            .map(Judge.Judged::head)
            .toList();
    probe(toProbe, trigger);

    List<Warning> warnings = new ArrayList<>(survey.gaps());
    // The leak itself is then what a walk has no room for.
    if (2 * bugs.stream().map(Judge.Judged::bug).filter(Bug::isFinding).mapToLong(Bug::bytes).sum()
        > shared.level().live()) {
      warnings.remove(LiveCensus.NARROW_PART_UNSEEN);
    }
    UnexplainedGrowth.of(shared.level(), survey).ifPresent(warnings::add);
    if (options.strict() && trigger.endsTheRun() && lastReportSeconds < 0 && !toProbe.isEmpty()) {
      warnings.add(
          new Warning(
              "not-watched",
              "strict=true needs two checks, since watching for use begins at the first, and this was the only one."));
    }
    Report.Status status =
        status(survey, !warnings.isEmpty() || tracker.ledger().lossesOfExactRecords() > 0);
    Inspection inspection = shared.inspection();
    if (inspection != null) {
      warnings.addAll(inspection.warnings());
    }
    warnings.addAll(survey.identifierWarnings());
    // Early in the run, a class may not have been loaded yet, nor a holder have grown.
    warnsOfUnmatched |= trigger != Trigger.AUTOMATIC || now >= options.patience();
    if (warnsOfUnmatched) {
      warnings.addAll(unmatchedPatterns.get());
    }
    Report report =
        pools.complete(
            assemble(status, written, warnings),
            trigger != Trigger.SIGNAL && !shared.level().isNearlyFull());
    lastFindings = report.findings();
    lastReportSeconds = now;
    return report;
  }

  private Finding write(Judge.Judged judged) {
    Sighting head =
        judged.bug().isFinding() ? inTheTransactionThatAdds(judged.head()) : judged.head();
    UseWatch.Usage usage = shared.useWatch().usage(head.pile().key());
    FindingBuilder finding = new FindingWriter(judged.bug(), head).write(usage);
    if (judged.bug().isFinding()) {
      Cause cause = shared.inquiries().causeOf(head.pile().key());
      // Where no sample has come, the line that adds tells the same.
      List<String> stack =
          head.stack().isEmpty() && cause != null
              ? cause.add().stream().limit(1).toList()
              : head.stack();
      finding
          .cause(cause)
          .stack(stack)
          .ownCode(
              new OwnCode(shared.heap().loadedClasses())
                  .among(stack, head.pile().place().holder()));
    }
    return finding.build();
  }

  /** Where no sample has come, the method that adds may be a transaction itself. */
  private Sighting inTheTransactionThatAdds(Sighting seen) {
    Cause cause = shared.inquiries().causeOf(seen.pile().key());
    if (seen.stack().isEmpty()
        && seen.transaction() == null
        && cause != null
        && cause.add().size() == 1) {
      for (TransactionType type : shared.tracker().regions().types()) {
        if (cause.add().get(0).startsWith(type.name().replace('#', '.') + "(")) {
          return seen.in(type);
        }
      }
    }
    return seen;
  }

  /** A finding stays one until its holder is measured to have stopped. */
  private static void remember(Bug bug, Watches watches) {
    for (Verdict verdict : bug.all()) {
      Watch watch = watches.get(verdict.pile().key());
      Evidence.Growth growth = verdict.evidence().growth();
      if (watch != null) {
        Rise rise = growth.reported() != null ? growth.reported() : growth.rise();
        if (rise == null && growth.history().size() > 1) {
          rise =
              Rise.between(
                  growth.history().get(0), growth.history().get(growth.history().size() - 1));
        }
        boolean stands = bug.isFinding() && (verdict.isFinding() || verdict.equals(bug.head()));
        watch.setReported(stands ? rise : null);
      }
    }
  }

  /** Every program leaves small things in the JDK. They are counted, but a note would be noise. */
  private boolean isWorthTelling(Judge.Judged judged) {
    Verdict head = judged.bug().head();
    Pile pile = head.pile();
    String holder = pile.place().holder();
    Bound bound = pile.bound();
    if (judged.bug().isFinding() || judged.head().claim() != Evidence.Claim.GROWTH) {
      return true;
    }
    return head.rule() != Rule.CLASS_LOADING
        && (bound == null || bound.kind() != Bound.Kind.LOADED_CLASSES)
        && (pile.size().bytes() + pile.size().directBytes() >= TRIVIAL_BYTES
            || head.rule() == Rule.WATCHED
            || head.rule() == Rule.WITHDRAWN
            || (head.rule() != Rule.MADE_BY_OTHERS
                && (holder == null || !FrameStrings.isJdk(holder))
                && (!judged.head().stack().isEmpty()
                    || pile.size().bytes() >= TRIVIAL_BYTES_OF_THE_APPLICATION)));
  }

  Report withNoVerdict() {
    return assemble(Report.Status.PARTIAL, List.of(), List.of());
  }

  /** A check that broke down takes nothing back that was found before. */
  Report failed(Warning cause, boolean ofProgram) {
    return assemble(Report.Status.FAILED, ofProgram ? lastFindings : List.of(), List.of(cause));
  }

  private List<Finding> inspect(boolean whole) {
    Inspection inspection = shared.inspection();
    return inspection == null ? List.of() : inspection.findings(whole);
  }

  private Report.Status status(Survey survey, boolean partial) {
    Inspection inspection = shared.inspection();
    if (survey.gaps().contains(ExactLooks.NO_COLLECTION)) {
      return Report.Status.FAILED;
    }
    return partial || (inspection != null && !inspection.isComplete())
        ? Report.Status.PARTIAL
        : Report.Status.COMPLETE;
  }

  /** Probes cost time while they are on, so automatic checks put them on only for news. */
  private void probe(List<Sighting> sightings, Trigger trigger) {
    Set<String> keys =
        sightings.stream().map(seen -> seen.pile().key()).collect(Collectors.toSet());
    boolean asked = trigger != Trigger.AUTOMATIC;
    if (!trigger.endsTheRun()
        && (asked
            || options.strict()
            || (!probed.containsAll(keys) && !shared.level().isNearlyFull()))
        && shared.useWatch().watch(sightings, asked || options.strict())) {
      probed = keys;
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
