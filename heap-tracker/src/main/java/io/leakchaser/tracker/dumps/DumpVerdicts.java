package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.code.CodeBound;
import io.leakchaser.tracker.code.Diagnosis;
import io.leakchaser.tracker.code.DumpCode;
import io.leakchaser.tracker.code.Route;
import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.explain.UseWatch;
import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.FindingWriter;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.run.Timeline;
import io.leakchaser.tracker.verdict.Bug;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Verdict;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.Measurement;
import io.leakchaser.tracker.watch.Watches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the census of one dump, or the history of two, to the rules. */
final class DumpVerdicts {
  private static final int LARGEST_MEASURED = 30;
  private static final int NOTES = 10;
  private static final int GAINERS = 5;

  /** Beside the leak that grew most, one with less than this share of its growth is a note. */
  private static final double DWARFED = 0.02;

  /** Not "max" alone, which is as often the most that there have been. */
  private static final Pattern LIMIT =
      Pattern.compile("(?i).*(capacity|limit)|max(imum)?(size|entries|elements|items|length)");

  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final DumpCensus latest;
  private final @Nullable DumpCode code;
  private final Map<String, Diagnosis> diagnoses = new HashMap<>();
  private final Watches watches = new Watches(Integer.MAX_VALUE);
  private final List<Measurement> heap = new ArrayList<>();

  /** The dumps are in the order of their time. */
  private DumpVerdicts(List<DumpCensus> dumps, DumpCode.@Nullable Source source) {
    latest = dumps.get(dumps.size() - 1);
    code =
        source == null
            ? null
            : source.of(
                latest.dump().classes().stream()
                    .filter(type -> !type.isArray())
                    .map(HeapClass::name)
                    .toList());
    for (DumpCensus one : dumps) {
      double seconds =
          Duration.between(dumps.get(0).dump().time(), one.dump().time()).toMillis() / 1000.0;
      Moment at = new Moment(0, 0, seconds);
      watches.record(new Timeline(at), one.census().readings(), Watches.Sight.ALL);
      // In a dump that was cut short, most objects may have lost their paths.
      long bytes =
          one.census().liveBytes() + (one.dump().truncation() == null ? 0 : one.unreachedBytes());
      heap.add(new Measurement(at, Reading.of(bytes, bytes, 0)));
    }
  }

  /** The findings and then the notes, all by size. */
  static List<Finding> bySize(DumpCensus dump, DumpCode.@Nullable Source code) {
    DumpVerdicts verdicts = new DumpVerdicts(List.of(dump), code);
    List<Finding> all =
        new ArrayList<>(
            verdicts.judge(
                Evidence.Claim.SIZE,
                new Piles.Wanted(Map.of(), Set.of(), LARGEST_MEASURED, false)));
    if (dump.dump().truncation() != null) {
      all.addAll(Pathless.largest(dump, verdicts.level().used()));
    }
    all.removeIf(finding -> finding.bytes() == 0);
    all.sort(Comparator.comparingLong(Finding::bytes).reversed());
    return withFewNotes(all);
  }

  /** The findings by growth, and then the notes. */
  static List<Finding> byGrowth(
      DumpCensus earlier, DumpCensus later, DumpCode.@Nullable Source code) {
    DumpVerdicts verdicts = new DumpVerdicts(List.of(earlier, later), code);
    Watches watches = verdicts.watches;
    List<Finding> all =
        new ArrayList<>(
            verdicts.judge(
                Evidence.Claim.GROWTH,
                new Piles.Wanted(watches.growing(), watches.gainers(GAINERS), NOTES, false)));
    all.sort(
        Comparator.comparingDouble(DumpVerdicts::gained)
            .thenComparingLong(Finding::bytes)
            .reversed());
    double most =
        all.stream()
            .filter(one -> one.reason() == null)
            .mapToDouble(DumpVerdicts::gained)
            .max()
            .orElse(0);
    all.replaceAll(finding -> unlessDwarfed(finding, most));
    return withFewNotes(all);
  }

  private static Finding unlessDwarfed(Finding finding, double most) {
    boolean isCrowd =
        Holding.THREADS.equals(finding.holder()) || Holding.CLASSES.equals(finding.holder());
    return finding.reason() != null || isCrowd || gained(finding) >= DWARFED * most
        ? finding
        : finding.toBuilder()
            .reason("it grew, but by next to nothing beside the first finding")
            .rate(null)
            .build();
  }

  private static double gained(Finding finding) {
    List<Finding.Point> points = finding.growth();
    return points.size() < 2
        ? 0
        : finding.bytes()
            * Math.max(0, 1 - points.get(0).count() / (double) Math.max(1, points.get(1).count()));
  }

  private static List<Finding> withFewNotes(List<Finding> all) {
    return Stream.concat(
            all.stream().filter(one -> one.reason() == null),
            all.stream().filter(one -> one.reason() != null).limit(NOTES))
        .toList();
  }

  private List<Finding> judge(Evidence.Claim claim, Piles.Wanted wanted) {
    List<Verdict> verdicts =
        Piles.shareBounds(
                Piles.of(latest.census(), wanted, new int[0]).stream()
                    .map(pile -> pile.with(credible(pile.bound())))
                    .map(this::withTheLimitThatItHasReached)
                    .map(pile -> withItsCode(claim, pile))
                    .toList())
            .stream()
            .map(pile -> Verdict.of(evidence(claim, pile)))
            .toList();
    return Bug.of(verdicts).stream()
        .map(
            bug ->
                new FindingWriter(bug, Sighting.of(claim, bug.head().pile()))
                    .write(UseWatch.Usage.UNKNOWN)
                    .cause(causeOf(bug))
                    .build())
        .toList();
  }

  /**
   * A container that has exactly as many entries as its owner's limit says did not get there by
   * chance.
   */
  private Pile withTheLimitThatItHasReached(Pile pile) {
    int owner = pile.place().owner();
    if (pile.bound() != null || owner == HeapGraph.NONE || pile.count() <= 1) {
      return pile;
    }
    Fields settings = latest.heap().fieldsOf(owner);
    boolean isAtALimit =
        latest.dump().classOf(owner).fields().stream()
            .filter(field -> !field.isStatic() && LIMIT.matcher(field.name()).matches())
            .anyMatch(field -> settings.number(field.name()) == pile.count());
    return isAtALimit ? pile.with(new Bound(Bound.Kind.ENTRIES, pile.count())) : pile;
  }

  /** Reads the code of a holder that would be a finding. Nothing can be seen to run in a dump. */
  private Pile withItsCode(Evidence.Claim claim, Pile pile) {
    if (code == null
        || !Route.leadsTo(latest.heap(), pile)
        || !Verdict.of(evidence(claim, pile)).isFinding()) {
      return pile;
    }
    Diagnosis diagnosis = code.read(new DumpRoute(latest, pile), PATIENCE);
    diagnoses.put(pile.key(), diagnosis);
    CodeBound bound = diagnosis.bound();
    return pile.bound() != null || bound == null || bound.proof() == CodeBound.Proof.NONE
        ? pile
        : pile.with(bound.asBound(evidence(claim, pile).growth().latest().owners()));
  }

  private @Nullable Cause causeOf(Bug bug) {
    Diagnosis diagnosis = diagnoses.get(bug.head().pile().key());
    return diagnosis == null || !bug.isFinding() ? null : diagnosis.cause();
  }

  private Evidence evidence(Evidence.Claim claim, Pile pile) {
    return new Evidence(
        new Evidence.Holder(
            claim,
            pile,
            pile.size().bytes(),
            Evidence.Anchorage.LASTING,
            Evidence.Makers.UNKNOWN,
            Evidence.Usage.UNKNOWN),
        Evidence.Growth.of(watches, pile.key()),
        level(),
        new Evidence.Circumstances(
            Evidence.Occasion.DUMPS,
            heap.get(heap.size() - 1).at(),
            Double.POSITIVE_INFINITY,
            false));
  }

  /** A dump tells the heap's maximum only if the heap has run out. */
  private Level level() {
    boolean ranOut = latest.dump().outOfMemory() != null;
    long used = heap.get(heap.size() - 1).reading().entries();
    return new Level(Finding.HEAP, ranOut ? used : Long.MAX_VALUE, ranOut, heap);
  }

  /**
   * A dump has neither methods nor modifiers. But a LinkedHashMap that has a limit in a field, or
   * is an anonymous class, hardly has another purpose than to evict.
   */
  private static @Nullable Bound credible(@Nullable Bound bound) {
    if (bound == null || bound.className() == null) {
      return bound;
    }
    return bound.kind() == Bound.Kind.EVICTS_ELDEST
            && (bound.limit() != Bound.NO_LIMIT || bound.className().matches(".*\\$\\d+"))
        ? bound
        : null;
  }
}
