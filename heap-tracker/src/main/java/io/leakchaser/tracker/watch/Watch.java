package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.live.Clock;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.report.OffHeap;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Measurement;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Rise;
import io.leakchaser.tracker.verdict.Trend;
import io.leakchaser.tracker.walk.Gauge;
import io.leakchaser.tracker.walk.Pace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One holder over time: how it was last seen, and each count since it was first. */
public final class Watch {
  /** A gauge that finds less than this part of what the walk found has missed a way to them. */
  private static final double LEAST_OF_A_COUNT = 0.7;

  private static final double LEAST_OF_AN_ESTIMATE = 0.3;

  /** A gauge that takes longer than this is not compared with a new one at every walk. */
  private static final double DEAR_SECONDS = 0.05;

  /** How many transactions had ended, of one type and in all, when that type was first blamed. */
  private record Counted(TransactionType type, long ofType, long all) {}

  private final History history = new History();
  private Sighting sighting;
  private @Nullable Gauge gauge;
  private @Nullable Rise rise;
  private @Nullable Measurement reportedSince;
  private @Nullable Counted counted;
  private boolean oldOnesLeft;
  private boolean roseWhenSeen;
  private double gaugeSeconds;

  /** How many of the objects the births do not ascribe to a leak. */
  private long rightful;

  public Watch(Sighting first, Clock clock, Pace pace) {
    sighting = first;
    see(first, clock, pace);
  }

  void see(Sighting next, Clock clock, Pace pace) {
    boolean sameClass = next.group().className().equals(sighting.group().className());
    boolean gauged = measure(clock, pace);
    long before = history.latest();
    Gauge offered =
        gauged && sameClass && gaugeSeconds > DEAR_SECONDS && before > 0 ? null : next.gauge();
    Gauge.Reading reading = offered == null ? null : offered.read(before, pace);
    Group.Size size = next.group().size();
    double least = size.count() * (size.estimated() ? LEAST_OF_AN_ESTIMATE : LEAST_OF_A_COUNT);
    if (offered != null && reading != null && reading.count() >= least) {
      if (gauge != null) {
        offered.keepWitnessesOf(gauge);
      }
      gauge = offered;
      carryOn(gauged && before > 0, sameClass, new Measurement(clock.now(), reading.count()));
    } else if (!gauged || !sameClass || before < least) {
      gauge = null;
      Moment at = gauged ? clock.now() : next.at();
      if (!gauged && next.group().awaitsClearing()) {
        // The walk may have seen what a collection cleared while it ran.
        at = clock.clearings().get(clock.clearings().size() - 1);
        history.dropFrom(at);
      }
      carryOn(gauged && before > 0, sameClass, new Measurement(at, size.count()));
    }
    TransactionType type = next.transaction();
    if (type != null && (counted == null || counted.type() != type)) {
      counted = new Counted(type, type.count(), clock.now().transactions());
    }
    sighting = next.withGauge(null);
    rightful = Math.round(count() * (1 - (double) size.leaked() / Math.max(1, size.count())));
    roseWhenSeen = rise != null;
  }

  /** Another way of counting must not look like growth, so the history is brought into line. */
  private void carryOn(boolean justMeasured, boolean sameClass, Measurement now) {
    if (justMeasured) {
      double factor = (double) now.count() / history.latest();
      history.scale(factor);
      if (reportedSince != null) {
        reportedSince =
            new Measurement(reportedSince.at(), Math.round(reportedSince.count() * factor));
      }
      rise = Trend.rise(history.points());
      return;
    }
    if (!sameClass) {
      history.clear();
    }
    add(now);
  }

  /** Returns whether there is a gauge that still works. */
  boolean measure(Clock clock, Pace pace) {
    double began = pace.secondsWorked();
    Gauge.Reading reading = gauge == null ? null : gauge.read(history.latest(), pace);
    if (reading == null) {
      gauge = null;
      return false;
    }
    // A collection or a busy machine makes single readings slow.
    double took = pace.secondsWorked() - began;
    gaugeSeconds = gaugeSeconds == 0 ? took : Math.min(took, 2 * gaugeSeconds);
    oldOnesLeft |= 2 * reading.witnessesFound() < reading.witnesses();
    add(new Measurement(clock.now(), reading.count()));
    return true;
  }

  private void add(Measurement measurement) {
    history.add(measurement);
    rise = Trend.rise(history.points());
  }

  /** Remembers a verdict, since a finding stays one until its holder has stopped growing. */
  public void judged(boolean isFinding) {
    if (!isFinding) {
      reportedSince = null;
    } else if (reportedSince == null) {
      Births births = sighting.group().births();
      Births.Late late = births.late();
      reportedSince =
          rise != null && !births.areSteady()
              ? rise.from()
              : new Measurement(late == null ? births.since() : late.since(), rightful);
    }
  }

  public Sighting sighting() {
    return sighting;
  }

  public Evidence.Growth growth() {
    return new Evidence.Growth(
        sighting.group().births(), history.points(), rise, oldOnesLeft, reportedSince);
  }

  /**
   * The type's share of all transactions: while the holder was watched, or else in the whole run.
   */
  public double shareOf(TransactionType type, Moment now) {
    Counted since =
        counted != null && counted.type() == type && type.count() > counted.ofType()
            ? counted
            : new Counted(type, 0, 0);
    return Math.min(
        1,
        (double) (type.count() - since.ofType()) / Math.max(1, now.transactions() - since.all()));
  }

  public long count() {
    return history.latest();
  }

  /** What the holder retains now, off the heap too. */
  public long bytes() {
    return Math.round(count() * bytesEach());
  }

  public double bytesEach() {
    Group.Size size = sighting.group().size();
    return (double) size.bytes() / Math.max(1, size.count());
  }

  public double heapBytesEach() {
    OffHeap offHeap = sighting.group().offHeap();
    return offHeap == null
        ? bytesEach()
        : (double) offHeap.heapBytes() / Math.max(1, sighting.group().size().count());
  }

  /** The count without what the holder had before it began to leak. */
  public long leaked() {
    long before = rightful;
    if (rise != null && !sighting.group().births().areSteady()) {
      Moment from = rise.from().at();
      boolean wasLevel =
          from.seconds() - history.points().get(0).at().seconds() > rise.seconds() / 4;
      double unseenGain = wasLevel ? 0 : rise.gain() / rise.seconds() * from.seconds();
      before = Math.max(0, Math.round(rise.from().count() - unseenGain));
    }
    return before < count() ? count() - before : count();
  }

  /** The heap that it has gained since then; all that it has, if it was first seen later. */
  double heapGainSince(double seconds) {
    return (count() - history.countAt(seconds)) * heapBytesEach();
  }

  /** At the pace of its last two counts; infinite if it has not grown. */
  double secondsToGain(double heapBytes) {
    List<Measurement> points = history.points();
    Measurement last = points.get(points.size() - 1);
    Measurement before = points.get(Math.max(0, points.size() - 2));
    double gained = (last.count() - before.count()) * heapBytesEach();
    return gained <= 0
        ? Double.POSITIVE_INFINITY
        : heapBytes / gained * (last.at().seconds() - before.at().seconds());
  }

  boolean wasWatchedAt(double seconds) {
    return history.points().get(0).at().seconds() <= seconds;
  }

  public boolean isReported() {
    return reportedSince != null;
  }

  boolean isRising() {
    return rise != null;
  }

  /** Whether it is a finding, or may be on its way to becoming one. */
  public boolean isActive() {
    Births births = sighting.group().births();
    return isReported() || isRising() || births.areSteady() || births.late() != null;
  }

  /** A walk merges the holders of one bug only if it knows that they grow. */
  boolean roseUnseen() {
    return isRising() && !roseWhenSeen && !sighting.group().births().areSteady();
  }

  boolean hasGauge() {
    return gauge != null;
  }

  double gaugeSeconds() {
    return gaugeSeconds;
  }

  List<Measurement> history() {
    return history.points();
  }
}
