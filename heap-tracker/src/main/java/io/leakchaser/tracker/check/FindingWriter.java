package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.OffHeap;
import io.leakchaser.tracker.report.Step;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Measurement;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Rise;
import io.leakchaser.tracker.verdict.Verdict;
import io.leakchaser.tracker.watch.Sighting;
import io.leakchaser.tracker.watch.Watch;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts a verdict and the measurements behind it into the form that a report has. */
final class FindingWriter {
  private static final int CHART_POINTS = 32;
  private static final int FEWEST_POINTS_MEASURED = 5;
  private static final double HOUR = 3600;

  private final Watch watch;
  private final Sighting sighting;
  private final Group group;
  private final Evidence evidence;
  private final Verdict verdict;
  private final @Nullable Rise rise;

  /** A finding counts the leak, and a note all that the holder has. */
  private final long count;

  FindingWriter(Watch watch, Evidence evidence, Verdict verdict) {
    this.watch = watch;
    this.evidence = evidence;
    this.verdict = verdict;
    sighting = watch.sighting();
    group = sighting.group();
    rise = evidence.growth().rise();
    count = verdict.isFinding() ? watch.leaked() : watch.count();
  }

  Finding write(UseWatch.Usage usage, OwnCode ownCode) {
    TransactionType type = sighting.transaction();
    boolean isArray = group.nature() == Group.Nature.ARRAY;
    return new Finding(
        sighting.id(),
        group.offHeap() == null ? group.kind() : Finding.NATIVE_LEAK,
        group.className(),
        isArray ? 1 : count,
        Math.round(count * watch.bytesEach()),
        count != watch.count()
            || (group.size().estimated() && group.size().leaked() == group.size().count()),
        usage.name(),
        usage.staleness(),
        type == null ? null : type.name(),
        group.place().holder(),
        group.place().otherHolders(),
        sighting.stack(),
        path(),
        rate(),
        chart(),
        sighting.message(),
        sighting.explanation(),
        verdict.reason(),
        offHeap(),
        null,
        secondsUntilFull(),
        verdict.isFinding() ? ownCode.among(sighting.stack(), group.place().holder()) : null);
  }

  private List<Step> path() {
    return verdict.isFinding() || rise != null
        ? group.place().path()
        : group.place().path().stream()
            .map(step -> new Step(step.via(), step.name(), step.type(), step.holder(), false))
            .toList();
  }

  private @Nullable OffHeap offHeap() {
    OffHeap seen = group.offHeap();
    double scale = (double) count / Math.max(1, group.size().count());
    return seen == null
        ? null
        : new OffHeap(
            Math.round(scale * seen.blocks()),
            Math.round(scale * seen.handles()),
            Math.round(scale * seen.bytes()),
            Math.round(scale * seen.heapBytes()));
  }

  /** Measured where there is a rise, and otherwise from the births. */
  private Finding.@Nullable Rate rate() {
    if (rise != null) {
      return rate(rise.gain(), rise.from().at(), rise.to().at());
    }
    Births births = group.births();
    Births.Late late = births.late();
    if (group.isGrowth() && !births.areSteady() && !verdict.isFinding()) {
      return null;
    }
    return rate(
        count, late == null ? births.since() : late.since(), evidence.circumstances().now());
  }

  private Finding.Rate rate(long gained, Moment from, Moment to) {
    double hours = Math.max(0.001, to.seconds() - from.seconds()) / HOUR;
    double transactions = to.transactions() - from.transactions();
    TransactionType type = sighting.transaction();
    if (type != null) {
      // Only the total is recorded over time, so the type is taken to have kept its share.
      double share = rise == null ? 1 : watch.shareOf(type, evidence.circumstances().now());
      transactions = Math.min(share * transactions, (double) type.count());
    } else if (group.births().byTheClock()) {
      transactions = 0;
    }
    double bytes = gained * watch.bytesEach();
    return new Finding.Rate(
        transactions > 0 ? gained / transactions : null,
        transactions > 0 ? bytes / transactions : null,
        gained / hours,
        bytes / hours);
  }

  private List<Finding.Point> chart() {
    List<Measurement> history = evidence.growth().history();
    List<Measurement> points =
        history.size() >= FEWEST_POINTS_MEASURED
            ? history
            // Births always rise, which would contradict most notes.
            : verdict.isFinding() ? group.chart() : List.of();
    Finding.Rate rate = rate();
    boolean counted =
        rate == null
            ? evidence.circumstances().now().transactions() > 0
            : rate.objectsPerTransaction() != null;
    int stride = 1 + points.size() / CHART_POINTS;
    return IntStream.range(0, points.size())
        .filter(i -> (points.size() - 1 - i) % stride == 0)
        .mapToObj(points::get)
        .map(
            point ->
                new Finding.Point(
                    counted ? point.at().transactions() : (long) (point.at().seconds() * 1000),
                    point.count()))
        .toList();
  }

  private @Nullable Double secondsUntilFull() {
    if (rise == null
        || !verdict.isFinding()
        || watch.heapBytesEach() == 0
        || evidence.circumstances().occasion() == Evidence.Occasion.LEAK_TEST) {
      return null;
    }
    Evidence.Circumstances jvm = evidence.circumstances();
    long room =
        Math.max(
            0,
            jvm.maxHeap()
                - Math.max(jvm.heapInUse(), Math.round(watch.count() * watch.heapBytesEach())));
    return Math.rint(room / (rise.gain() * watch.heapBytesEach() / rise.seconds()));
  }
}
