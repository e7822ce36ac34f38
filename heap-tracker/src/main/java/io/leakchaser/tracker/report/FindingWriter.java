package io.leakchaser.tracker.report;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.explain.Explanations;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.explain.UseWatch;
import io.leakchaser.tracker.paths.Step;
import io.leakchaser.tracker.regions.TransactionType;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.verdict.Bug;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Verdict;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.Measurement;
import io.leakchaser.tracker.watch.Rise;
import io.leakchaser.tracker.watch.Series;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts a bug and the measurements behind it into the form that a report has. */
public final class FindingWriter {
  private static final int CHART_POINTS = 32;
  private static final double HOUR = 3600;

  private final Bug bug;
  private final Sighting sighting;
  private final Pile pile;
  private final Evidence evidence;
  private final @Nullable Rise rise;
  private final boolean ofDumps;

  /** How much of what the holder has is the leak. A note counts it all. */
  private final double share;

  /** The sighting is that of the bug's head. */
  public FindingWriter(Bug bug, Sighting sighting) {
    this.bug = bug;
    this.sighting = sighting;
    pile = sighting.pile();
    evidence = bug.head().evidence();
    ofDumps = evidence.circumstances().occasion() == Evidence.Occasion.DUMPS;
    Evidence.Growth growth = evidence.growth();
    Rise known = growth.rise() == null ? growth.reported() : growth.rise();
    rise =
        known == null
            ? null
            : new Rise(
                known.series(),
                known.from(),
                growth.history().get(growth.history().size() - 1),
                known.measurements(),
                known.part(),
                known.followsALevel());
    boolean hadALevel =
        rise != null
            && (rise.followsALevel() || rise.series() == Series.LARGEST)
            && rise.gain() > 0;
    share =
        bug.isFinding() && rise != null && hadALevel && pile.nature() != Pile.Nature.ARRAY
            ? rise.share()
            : 1;
  }

  /** All but the cause and the application's own code, which the caller may know. */
  public FindingBuilder write(UseWatch.Usage usage) {
    Sighting.Blocks blocks = sighting.blocks();
    TransactionType type = sighting.transaction();
    Asserted assertion = sighting.assertion();
    Sighting.Taken taken = sighting.taken();
    String holder = pile.place().holder();
    return Finding.builder(FindingIds.of(sighting), kind(), pile.className())
        .count(Math.max(1, part(pile.count())))
        .bytes(part(bytes()))
        .estimated(pile.size().estimated() || blocks.estimated())
        .usage(
            switch (usage.kind()) {
              case UNKNOWN -> Finding.UNKNOWN;
              case IN_USE -> Finding.IN_USE;
              case STALE -> Finding.STALE;
            })
        .staleness(usage.staleness())
        .transaction(type == null ? null : type.name())
        .holder(holder)
        .otherHolders(otherHolders().stream().map(other -> other.place().holder()).toList())
        .stack(sighting.stack())
        .path(path())
        .rate(rate())
        .growth(chart())
        .message(assertion == null ? null : assertion.message())
        .explanation(explanation())
        .reason(bug.decisive().reason())
        .offHeap(
            blocks.areAny()
                ? new OffHeap(
                    part(blocks.blocks()),
                    part(blocks.handles()),
                    part(blocks.bytes()),
                    part(bug.bytes()))
                : null)
        .pool(evidence.pool().pool())
        .library(taken == null ? null : taken.library())
        .secondsUntilFull(secondsUntilFull());
  }

  private long part(long whole) {
    return Math.round(share * whole);
  }

  /** Of the pool that will be full first; with the blocks of native=leaks, of both sides. */
  private long bytes() {
    String pool = evidence.pool().pool();
    boolean inBytes =
        pool.equals(Finding.DIRECT)
            || pool.equals(Finding.MALLOC)
            || pool.equals(Finding.METASPACE);
    // A sample overrates what its members share, but no pile is larger than the heap.
    long onHeap =
        pool.equals(Finding.HEAP) && pile.size().estimated() && evidence.pool().used() > 0
            ? Math.min(bug.bytes(), evidence.pool().used())
            : bug.bytes();
    return sighting.blocks().areAny() || !inBytes
        ? onHeap + sighting.blocks().bytes()
        : evidence.holder().amount();
  }

  private String kind() {
    if (sighting.blocks().areAny() || pile.nature() == Pile.Nature.UNFREED) {
      return Finding.NATIVE_LEAK;
    }
    return switch (sighting.claim()) {
      case GROWTH -> Finding.LEAK;
      case SIZE -> Finding.ACCUMULATION;
      case ESCAPE -> Finding.ESCAPE;
      case ASSERTION -> Finding.ASSERTION;
    };
  }

  private List<Pile> otherHolders() {
    Set<String> named = new HashSet<>();
    named.add(pile.place().holder());
    return bug.others().stream()
        .map(Verdict::pile)
        .filter(other -> other.place().holder() != null && named.add(other.place().holder()))
        .toList();
  }

  private List<Step> path() {
    return rise != null && (bug.isFinding() || !ofDumps)
        ? pile.place().path()
        : pile.place().path().stream()
            .map(step -> new Step(step.via(), step.name(), step.type(), step.holder(), false))
            .toList();
  }

  private @Nullable String explanation() {
    List<String> sentences = new ArrayList<>();
    if (sighting.claim() == Evidence.Claim.SIZE && bug.isFinding()) {
      sentences.add("It " + bug.head().describeSize() + ".");
    } else if (ofDumps && rise != null) {
      sentences.add(betweenTheDumps(rise));
    }
    Optional.ofNullable(Explanations.of(sighting)).ifPresent(sentences::add);
    sentences.addAll(Keepers.sentences(pile.place().detail().keepers()));
    if (sighting.claim() == Evidence.Claim.GROWTH || sighting.claim() == Evidence.Claim.SIZE) {
      otherHolders()
          .forEach(
              other ->
                  sentences.add(
                      String.format(
                          Locale.ROOT, "%s has %,d.", other.place().holder(), other.count())));
    }
    return sentences.isEmpty() ? null : String.join(" ", sentences);
  }

  private String betweenTheDumps(Rise two) {
    Reading before = two.from().reading();
    Reading now = two.to().reading();
    return String.format(
        Locale.ROOT,
        "Between the dumps it went from %,d to %,d %s, and from %,d to %,d bytes.",
        chartedCount(before),
        chartedCount(now),
        pile.nature() == Pile.Nature.ARRAY
            ? two.series() == Series.DATA ? "bytes in use" : "elements in use"
            : "objects",
        Math.min(
            before.bytes(),
            Math.round((double) bug.bytes() * before.bytes() / Math.max(1, now.bytes()))),
        bug.bytes());
  }

  /** The history counts entries, and a report the objects of the class. */
  private long chartedCount(Reading reading) {
    List<Measurement> history = evidence.growth().history();
    Series series = rise == null || rise.series() != Series.DATA ? Series.ENTRIES : Series.DATA;
    long present = series.of(history.get(history.size() - 1).reading());
    return pile.nature() == Pile.Nature.ARRAY || series == Series.DATA
        ? series.of(reading)
        : Math.round((double) series.of(reading) * pile.count() / Math.max(1, present));
  }

  private Finding.@Nullable Rate rate() {
    Moment now = evidence.circumstances().now();
    if (rise != null && rise.gain() > 0 && rise.seconds() > 0 && (bug.isFinding() || !ofDumps)) {
      return rate(rise.share(), rise.from().at(), rise.to().at());
    }
    boolean isViolation =
        sighting.claim() == Evidence.Claim.ESCAPE || sighting.claim() == Evidence.Claim.ASSERTION;
    return isViolation ? rate(1, Moment.START, now) : null;
  }

  private Finding.Rate rate(double gained, Moment from, Moment to) {
    double hours = Math.max(0.001, to.seconds() - from.seconds()) / HOUR;
    TransactionType type = sighting.transaction();
    double transactions =
        type == null ? to.transactions() - from.transactions() : type.endedBetween(from, to);
    // One health check in a worker's life is no measure of its work.
    boolean byTransaction =
        transactions > 0 && (type != null || (rise != null && transactions >= 20));
    double objects =
        pile.nature() == Pile.Nature.ARRAY && rise != null ? rise.gain() : gained * pile.count();
    double bytes = gained * bytes();
    return new Finding.Rate(
        byTransaction ? objects / transactions : null,
        byTransaction ? bytes / transactions : null,
        objects / hours,
        bytes / hours);
  }

  private List<Finding.Point> chart() {
    List<Measurement> points = evidence.growth().history();
    Finding.Rate rate = rate();
    boolean counted =
        rate == null
            ? evidence.circumstances().now().transactions() > 0
            : rate.objectsPerTransaction() != null;
    int stride = 1 + points.size() / CHART_POINTS;
    return IntStream.range(0, points.size() < 2 ? 0 : points.size())
        .filter(i -> (points.size() - 1 - i) % stride == 0)
        .mapToObj(points::get)
        .map(
            point ->
                new Finding.Point(
                    counted ? point.at().transactions() : Math.round(point.at().seconds() * 1000),
                    chartedCount(point.reading())))
        .toList();
  }

  private @Nullable Double secondsUntilFull() {
    if (rise == null
        || !bug.isFinding()
        || ofDumps
        || evidence.circumstances().occasion() == Evidence.Occasion.LEAK_TEST) {
      return null;
    }
    Level pool = evidence.pool();
    double pace = rise.share() * evidence.holder().amount() / rise.seconds();
    if (pool.pool().equals(Finding.MALLOC)) {
      // Memory from malloc counts only once it has been touched.
      pace = Math.min(pace, pool.intakeSince(rise.from().at().seconds()));
    }
    long room = Math.max(0, pool.limit() - pool.used());
    return pace > 0 && Double.isFinite(pace) && pool.limit() < Long.MAX_VALUE
        ? Math.rint(room / pace)
        : null;
  }
}
