package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.paths.TestRunners;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.verdict.Evidence.Anchorage;
import io.leakchaser.tracker.verdict.Evidence.Claim;
import io.leakchaser.tracker.verdict.Evidence.Occasion;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.Measurement;
import io.leakchaser.tracker.watch.Rise;
import io.leakchaser.tracker.watch.Series;
import io.leakchaser.tracker.watch.Standstill;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The questions that the rules ask of the evidence, and every number in those. */
final class Facts {
  /** Outside a leak test, less than this is a note. */
  private static final long FEW_KILOBYTES = 16 << 10;

  /** A check that was asked for takes less, if transactions have left so many objects. */
  private static final long FEW_KILOBYTES_OF_MANY = 4 << 10;

  private static final int MANY = 64;

  /** With no transaction to count by, anything smaller may be a program that is starting up. */
  private static final int FEWEST_BY_THE_CLOCK = 256;

  private static final long LEAST_BYTES_BY_THE_CLOCK = 128 << 10;

  private static final long LARGEST_TABLE_OF_THE_JDK = 512 << 10;

  /** Fewer new objects than this may be chance, unless they are large. */
  private static final int FEWEST_GAINED = 12;

  private static final long LARGE_GAIN_BYTES = 4 << 20;
  private static final double MINUTE = 60;
  private static final double TENTH = 0.1;

  /** What a holder must have of a nearly full pool's growth, and of the pool, to be blamed. */
  private static final double LARGE_SHARE = 0.25;

  private static final double LEAST_SHARE_OF_THE_POOL = 0.01;

  /** A rise over this part of the run cannot be one tooth of many. */
  private static final double TELLING_PART = 1 / 3.0;

  /** After a measured level, this part is enough. */
  private static final double TELLING_PART_AFTER_A_LEVEL = 0.1;

  // Between two counts, growth is marked from these on: in bytes and as a share of the live heap,
  // and then as a share of the holder or of the live heap.
  private static final long LEAST_BYTES_OF_TWO_COUNTS = 32 << 10;
  private static final double NOTICEABLE = 0.002;
  private static final double MARKED = 0.2;
  private static final double MARKED_OF_THE_HEAP = 0.05;

  /** A holder that the earlier count lacks needs this many, or it may have been set up once. */
  private static final int FEWEST_IN_A_NEW_HOLDER = 100;

  /** Two counts of a large weak map are both scaled up from samples, and may differ by so much. */
  private static final double AS_MANY = 0.8;

  /** The work before a first count is known from a few samples only. */
  private static final double PACE_BY_FEW_SAMPLES = 0.5;

  final Evidence.Holder holder;
  final Evidence.Growth growth;
  final Level pool;
  final Pile pile;
  final @Nullable Rise rise;
  private final Evidence.Circumstances circumstances;

  Facts(Evidence evidence) {
    holder = evidence.holder();
    growth = evidence.growth();
    pool = evidence.pool();
    circumstances = evidence.circumstances();
    pile = holder.pile();
    rise = growth.rise();
  }

  boolean is(Occasion occasion) {
    return circumstances.occasion() == occasion;
  }

  boolean isViolation() {
    return holder.claim() == Claim.ESCAPE || holder.claim() == Claim.ASSERTION;
  }

  boolean isTestInfrastructure() {
    String name = pile.place().holder();
    return name != null
        && (holder.claim() == Claim.GROWTH || holder.claim() == Claim.ESCAPE)
        && TestRunners.declare(name);
  }

  boolean isViolationInRunningMethod() {
    return isViolation()
        && holder.anchorage() != Anchorage.LASTING
        && (is(Occasion.UNASKED) || is(Occasion.EXIT));
  }

  boolean hasATenthOfTheHeap() {
    return holder.amount() >= TENTH * pool.used();
  }

  String describeSize() {
    Bound bound = pile.bound();
    return "retains "
        + percent(holder.amount(), pool.used())
        + " of the live heap"
        + (bound == null || bound.isExceededBy(pile.count())
            ? ""
            : ", and is bounded: " + describeBound());
  }

  boolean isWorkingData() {
    return holder.anchorage() == Anchorage.MAIN_METHOD
        && circumstances.now().transactions() == 0
        && !pool.isNearlyFull();
  }

  boolean isStrict() {
    return circumstances.strict() && pile.nature() != Pile.Nature.UNFREED;
  }

  String whyNotStale() {
    return holder.usage() == Evidence.Usage.IN_USE
        ? "they are in use, and strict=true reports only what is stale"
        : "strict=true reports only what is stale, and their use has not been watched for long"
            + " enough, or cannot be";
  }

  /** A bound is no excuse if it is broken, could not fit, or lets the container fill the pool. */
  boolean isWithinItsBound() {
    Bound bound = pile.bound();
    if (bound == null
        || bound.isExceededBy(pile.count())
        || (bound.equals(Bound.UNREAD) && grewByATenth())) {
      return false;
    }
    boolean fits =
        bound.limit() * ((double) holder.amount() / Math.max(1, pile.count())) <= pool.limit();
    return (fits || bound.kind() == Bound.Kind.LOADED_CLASSES)
        && !(fillsThePool()
            && holder.amount() >= LARGE_SHARE * pool.limit()
            && !dropsDirectBuffers(bound))
        && (growth.reported() == null || !pool.isNearlyFull());
  }

  /** What a full ring drops stays in that pool until the JDK runs out of room and collects. */
  private boolean dropsDirectBuffers(Bound bound) {
    return pool.pool().equals(PoolNames.DIRECT)
        && bound.limit() != Bound.NO_LIMIT
        && pile.count() >= bound.limit();
  }

  String describeBound() {
    return Objects.requireNonNull(pile.bound()).describe(pile.count());
  }

  /**
   * Only the hook that sees classes generated can tell them from those that are loaded or linked.
   */
  boolean isOrdinaryClassLoading() {
    return pile.nature() == Pile.Nature.CLASSES
        && holder.makers() == Evidence.Makers.UNKNOWN
        && (!is(Occasion.DUMPS) || rise == null || rise.gain() < FEWEST_IN_A_NEW_HOLDER);
  }

  /**
   * Whether what it has gained are weak entries, which the collector and the container drop between
   * them. They count if they keep their own keys, or if cleared ones have outlasted additions.
   */
  boolean gainsOnlyWeakEntries() {
    Rise known = rise == null ? growth.reported() : rise;
    if (known == null || known.series() == Series.DATA) {
      return false;
    }
    Reading now = growth.latest();
    Reading before = known.from().reading();
    return 2 * (now.weak().references() - before.weak().references())
            >= now.entries() - before.entries()
        && now.weak().references() > 0
        && !now.weak().keepTheirKeys()
        && !keepsClearedEntries();
  }

  private boolean keepsClearedEntries() {
    List<Measurement> history = growth.history();
    Reading now = growth.latest();
    int since = history.size() - 1;
    while (since > 0 && isKept(history.get(since - 1).reading(), history.get(since).reading())) {
      since--;
    }
    // The collection may have come late in the walk that first saw them cleared, after the
    // additions.
    since = is(Occasion.DUMPS) ? since : Math.min(since + 1, history.size() - 1);
    // A dump's own collection clears a healthy map's keys too, but only its newest.
    double leastCleared = is(Occasion.DUMPS) ? 0.5 : TENTH;
    Reading first = history.get(since).reading();
    long added = now.entries() - first.entries();
    return now.weak().cleared() >= leastCleared * now.weak().references()
        && added >= FEWEST_GAINED
        && (now.weak().cleared() - first.weak().cleared() >= FEWEST_GAINED
            || added >= LARGE_SHARE * first.entries());
  }

  private static boolean isKept(Reading earlier, Reading later) {
    // A few are what any map has between a collection and its next purge.
    return earlier.weak().cleared() > TENTH * earlier.weak().references()
        && !later.weak().areAllNewSince(earlier.weak())
        && clearedEntries(later) >= AS_MANY * clearedEntries(earlier)
        && later.entries() >= AS_MANY * earlier.entries();
  }

  /** A walk meets too few or too many entries of a map that is being resized, but a fair share. */
  private static double clearedEntries(Reading reading) {
    return (double) reading.entries()
        * reading.weak().cleared()
        / Math.max(1, reading.weak().references());
  }

  boolean hasStopped() {
    // A program that has run out of memory stands still, and so does its leak.
    return rise == null
        && !pool.isNearlyFull()
        && Standstill.hasStopped(
            growth.history(),
            Objects.requireNonNull(growth.reported()),
            TENTH * circumstances.patience());
  }

  /** A fast leak leaves no time for a trend, so any measured gain will do. */
  boolean fillsThePool() {
    Rise gain = rise == null ? gainAtEveryCount() : rise;
    if (!pool.isNearlyFull() || gain == null) {
      return false;
    }
    double gained = gain.share() * holder.amount();
    return gained >= LEAST_SHARE_OF_THE_POOL * pool.limit()
        && gained >= LARGE_SHARE * pool.gainSince(gain.from().at().seconds())
        && (rise != null || gained >= LARGE_SHARE * pool.limit());
  }

  /** Null unless it has had more at each of its counts. */
  private @Nullable Rise gainAtEveryCount() {
    List<Measurement> history = growth.history();
    if (history.size() < 3) {
      return null;
    }
    int first = history.size() - 1;
    while (first > 0
        && history.get(first - 1).reading().entries() < history.get(first).reading().entries()) {
      first--;
    }
    boolean fromNothing =
        first == 0 || history.get(0).reading().countsTheSameAs(history.get(first).reading());
    return history.size() > 2 + first && fromNothing
        ? Rise.between(history.get(first), history.get(history.size() - 1))
        : null;
  }

  boolean grewByATenth() {
    return rise != null && rise.seconds() >= MINUTE && gained() >= TENTH * pool.limit();
  }

  boolean grewForLong() {
    return hasTrend()
        && Objects.requireNonNull(rise).seconds() >= circumstances.patience()
        && !isSlight();
  }

  private boolean hasTrend() {
    return rise != null && rise.measurements() > 2;
  }

  /** A leak test is counted from its middle to its end, and no gain is too small for it. */
  boolean roseThroughALeakTest() {
    return is(Occasion.LEAK_TEST)
        && rise != null
        && hasTrend()
        && rise.part() > 2 * TELLING_PART
        && rise.gain() >= FEWEST_GAINED;
  }

  boolean roseForLongEnough() {
    return !is(Occasion.UNASKED)
        && !is(Occasion.LEAK_TEST)
        && rise != null
        && hasTrend()
        && !isSmall()
        && (rise.part() >= TELLING_PART
            || rise.seconds() >= MINUTE
            || (rise.followsALevel() && rise.part() >= TELLING_PART_AFTER_A_LEVEL));
  }

  /** Two dumps, or a run that was too short for a third count. */
  boolean grewMarkedlyBetweenTwoCounts() {
    if (rise == null || hasTrend() || is(Occasion.UNASKED) || is(Occasion.LEAK_TEST)) {
      return false;
    }
    return whyNotMarked() == null
        && (is(Occasion.DUMPS) || hasManyTrackedBlocks() || keptThePaceFromTheStart());
  }

  /** With native=leaks, so many blocks that no object owns need no third count. */
  private boolean hasManyTrackedBlocks() {
    return pile.nature() == Pile.Nature.UNFREED
        && Math.min(pile.marked().members().size(), Objects.requireNonNull(rise).gain())
            >= FEWEST_BY_THE_CLOCK;
  }

  /** A program had nothing when it started, which makes a third count. */
  private boolean keptThePaceFromTheStart() {
    Rise two = Objects.requireNonNull(rise);
    Moment from = two.from().until();
    Moment to = two.to().at();
    // The first transactions set much up, so only one object for each of many is telling.
    if (from.transactions() < FEWEST_GAINED && to.transactions() >= FEWEST_GAINED) {
      return to.transactions() >= FEWEST_BY_THE_CLOCK
          && Math.abs(two.gain() - to.transactions()) <= FEWEST_GAINED + two.gain() / 100;
    }
    boolean byTransactions = from.transactions() >= FEWEST_GAINED;
    double progress =
        byTransactions ? (double) to.transactions() / from.transactions() : to.work() / from.work();
    double grown =
        two.series().of(two.to().reading())
            / (double) Math.max(1, two.series().of(two.from().reading()) - 1);
    return two.series().of(two.from().reading()) > 0
        && grown - 1 >= (byTransactions ? 1 - LARGE_SHARE : PACE_BY_FEW_SAMPLES) * (progress - 1)
        && progress >= 1 + (byTransactions ? TELLING_PART : 1);
  }

  @Nullable String whyNotMarked() {
    Rise two = Objects.requireNonNull(rise);
    long before = two.series().of(two.from().reading());
    if (isCrowd() || pile.nature() == Pile.Nature.UNFREED) {
      return two.gain() >= Math.max(FEWEST_GAINED, MARKED * before)
          ? null
          : "there are hardly more of them";
    }
    double gained = two.share() * pile.size().bytes();
    boolean markedOfTheHeap = gained >= MARKED_OF_THE_HEAP * pool.used();
    if (is(Occasion.DUMPS)
        ? gained < Math.max(LEAST_BYTES_OF_TWO_COUNTS, NOTICEABLE * pool.used())
        : isSmall()) {
      return "it grew by too little memory to tell from ordinary change";
    } else if (two.gain() < MARKED * before && !markedOfTheHeap) {
      return "it grew by only " + percent(two.gain(), before);
    } else if (before == 0
        && (two.series() == Series.DATA || two.gain() < FEWEST_IN_A_NEW_HOLDER)
        && !markedOfTheHeap) {
      return "it had none at the earlier count, and has few enough to have been set up once";
    }
    boolean isSinceTheStart = !is(Occasion.DUMPS) && two.from().at().seconds() == 0;
    return before == 0 && !isSinceTheStart && pool.gainSince(0) < LARGE_SHARE * gained
        ? "it has more of them, but the heap as a whole has not: they moved"
        : null;
  }

  boolean hasTwoCounts() {
    return rise != null && !hasTrend() && whyNotMarked() != null;
  }

  boolean isSmall() {
    return rise != null
        && (isSlight()
            || (!worksInTransactions()
                && !costsMoreThanItsBytes()
                && (((rise.series() == Series.DATA || rise.gain() < FEWEST_BY_THE_CLOCK)
                        && gainedBytes() < LEAST_BYTES_BY_THE_CLOCK)
                    || mayBeATableOfTheJdk(rise))));
  }

  /** The JDK fills its tables of locales and zones in a moment, which may span several counts. */
  private boolean mayBeATableOfTheJdk(Rise known) {
    String name = pile.place().holder();
    return name != null
        && FrameStrings.isJdk(name)
        && FrameStrings.isJdk(pile.className())
        && known.seconds() < MINUTE
        && gainedBytes() < LARGEST_TABLE_OF_THE_JDK;
  }

  /** A worker's few probes of its health are transactions, and count none of its work. */
  private boolean worksInTransactions() {
    return circumstances.now().transactions() >= FEWEST_GAINED;
  }

  private boolean isSlight() {
    Rise known = Objects.requireNonNull(rise);
    boolean isMany =
        !is(Occasion.UNASKED)
            && worksInTransactions()
            && known.series() != Series.DATA
            && known.gain() >= MANY;
    return ((known.gain() < FEWEST_GAINED
                || hasMoreArraysButNoLongerOnes(known)
                || isAFewForEachOfManyOwners(known))
            && gainedBytes() < LARGE_GAIN_BYTES)
        || (gainedBytes() < (isMany ? FEW_KILOBYTES_OF_MANY : FEW_KILOBYTES)
            && !costsMoreThanItsBytes());
  }

  /** As when each of some hundred metrics fills its ring of three windows. */
  private static boolean isAFewForEachOfManyOwners(Rise known) {
    Reading before = known.from().reading();
    Reading now = known.to().reading();
    return known.series() == Series.ENTRIES
        && now.shape() == Reading.Shape.PLAIN
        && now.owners() >= FEWEST_GAINED
        && known.gain() < FEWEST_GAINED * now.owners()
        && now.largest() - before.largest() < FEWEST_GAINED;
  }

  /** As when a pool gets a few more connections, each with its buffers. */
  private boolean hasMoreArraysButNoLongerOnes(Rise known) {
    Reading now = growth.latest();
    Reading first =
        growth.history().stream()
            .filter(point -> point.at().seconds() >= known.from().at().seconds())
            .map(Measurement::reading)
            .filter(reading -> reading.arrays() > 0)
            .findFirst()
            .orElse(now);
    return known.series() == Series.DATA
        && now.arrays() > first.arrays()
        && now.arrays() - first.arrays() < FEWEST_BY_THE_CLOCK
        && (double) now.dataBytes() / now.arrays()
            < (1 + LARGE_SHARE) * first.dataBytes() / first.arrays();
  }

  private boolean isCrowd() {
    return pile.nature() == Pile.Nature.THREADS || pile.nature() == Pile.Nature.CLASSES;
  }

  private boolean costsMoreThanItsBytes() {
    return isCrowd()
        || pile.nature() == Pile.Nature.LOADERS
        || pile.nature() == Pile.Nature.UNFREED
        || holder.amount() > pile.size().bytes();
  }

  /** Of its pool. */
  private double gained() {
    return rise == null ? 0 : rise.share() * holder.amount();
  }

  private double gainedBytes() {
    return rise == null
        ? 0
        : rise.series() == Series.DATA
            ? rise.gain()
            : rise.share() * Math.min(pile.size().bytes(), growth.latest().bytes());
  }

  boolean hasHistory() {
    return growth.history().size() > 1;
  }

  boolean hasLess() {
    return growth.history().stream()
        .anyMatch(point -> point.reading().entries() > growth.latest().entries());
  }

  boolean hasMoreThanAtFirst() {
    Reading first = growth.history().get(0).reading();
    return growth.latest().entries() > first.entries()
        || growth.latest().dataBytes() > first.dataBytes();
  }

  boolean isLevelNow() {
    List<Measurement> history = growth.history();
    return history.get(history.size() - 2).reading().countsTheSameAs(growth.latest());
  }

  static String percent(long part, long whole) {
    double percent = 100.0 * part / Math.max(1, whole);
    return String.format(Locale.ROOT, percent < 9.95 ? "%.1f%%" : "%,.0f%%", percent);
  }
}
