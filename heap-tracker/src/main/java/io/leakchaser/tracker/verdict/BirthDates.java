package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.verdict.Births.Pattern;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays one holder's survivors along each clock in turn, to find one by which they are steady. */
final class BirthDates {
  /** With fewer transactions than this, counting them makes too coarse a clock. */
  private static final int FEWEST_TRANSACTIONS = 20;

  /** From this size on, a handful of births is evidence enough. */
  private static final long LARGE_BYTES = 4 << 20;

  /** Below this share of what a holder keeps, a late rise would be lost in its fluctuation. */
  private static final double NOTICEABLE_SHARE = 0.05;

  /** Steady births that account for this share are the whole holder, and not a floor in it. */
  private static final double NEARLY_ALL = 0.8;

  /** Sites that began after this part of the run have run too briefly to be judged alone. */
  private static final double LATEST_START = 0.7;

  /** Or after this part, if they have been running for that many seconds. */
  private static final double VERY_LATE_START = 0.9;

  private static final double LONG_ENOUGH_SECONDS = 10;

  private static final double WARM_UP = 0.1;

  /** With no birth after this part of the elapsed time, the program has gone idle. */
  private static final double IDLE_SINCE = 0.75;

  private record Reading(Pattern pattern, Moment since, double share) {
    boolean isSteady() {
      return pattern == Pattern.STEADY;
    }
  }

  private final List<Survivor> all;
  private final Progress progress;
  private final Moment start;
  private final Moment now;

  /** False where there is no transaction, or the births are read as if there were none. */
  private final boolean anyTransaction;

  /** Without what the start-up and each type's first transaction left, which is initialisation. */
  private final List<Survivor> repeated;

  private final boolean owned;
  private final boolean large;

  BirthDates(List<Survivor> survivors, Progress progress) {
    this(survivors, progress, progress.now().transactions() > progress.start().transactions());
  }

  private BirthDates(List<Survivor> survivors, Progress progress, boolean anyTransaction) {
    all = survivors;
    this.progress = progress;
    start = progress.start();
    now = progress.now();
    this.anyTransaction = anyTransaction;
    repeated = survivors.stream().filter(this::isRepeated).toList();
    owned =
        anyTransaction && 2 * repeated.stream().filter(Survivor::isOwned).count() > repeated.size();
    large = repeated.stream().mapToDouble(Survivor::bytes).sum() >= LARGE_BYTES;
  }

  private boolean isRepeated(Survivor survivor) {
    return !anyTransaction
        || (survivor.isOwned()
            ? survivor.ordinal() > 0
            : survivor.birth().transactions() > start.transactions());
  }

  Births read() {
    Reading reading =
        repeated.isEmpty() ? new Reading(Pattern.THINNING_OUT, start, 1) : ofRepeatedWork();
    boolean few = now.transactions() - start.transactions() < FEWEST_TRANSACTIONS;
    if (!reading.isSteady() && anyTransaction && (few || stillCome())) {
      // A late or long transaction must not hide what would be found with none.
      List<Survivor> counted =
          all.stream().filter(s -> few || !s.isOwned() || s.ordinal() > 0).toList();
      Births withNone = new BirthDates(counted, progress, false).read();
      if (withNone.areSteady()) {
        return withNone;
      }
    }
    if (reading.isSteady() && reading.share() >= NEARLY_ALL && Mortality.risesWithAge(repeated)) {
      reading = new Reading(Pattern.OLD_ONES_DIED, start, 1);
    }
    return new Births(
        reading.pattern(),
        reading.since(),
        reading.share(),
        !anyTransaction,
        reading.isSteady() ? null : late(),
        !repeated.isEmpty() && sitesAreNew());
  }

  private Reading ofRepeatedWork() {
    Reading overall = since(start);
    if (overall.isSteady()) {
      return overall;
    }
    // One type of transaction may leak and then stop running while others go on.
    int type = dominantType();
    if (anyTransaction
        && type != Survivor.UNOWNED
        && progress.typeCounts().get(type) < now.transactions()) {
      List<Survivor> own = repeated.stream().filter(s -> s.type() == type).toList();
      Periods periods = new Periods(own, Survivor::ordinal, 0, progress.typeCounts().get(type));
      Reading reading = read(periods, repeated, firstBirth());
      if (reading.isSteady()) {
        return reading;
      }
    }
    // Code that began to run late has no old survivors, although none of its objects has died.
    double lateness = (startOfSites() - start.work()) / (now.work() - start.work());
    if (lateness > (owned ? WARM_UP : 0) && haveRunLongEnough(lateness)) {
      Reading reading = byWork(repeated, owned, startOfSites(), firstBirth());
      if (reading.isSteady()) {
        return reading;
      }
    }
    return overall;
  }

  /** The lateness is by allocation, of which a start-up may have done more than a frugal loop. */
  private boolean haveRunLongEnough(double lateness) {
    double seconds = now.seconds() - firstBirth().seconds();
    return lateness < LATEST_START
        || (lateness < VERY_LATE_START && seconds >= LONG_ENOUGH_SECONDS)
        || (sitesAreNew() && 2 * seconds >= now.seconds() - start.seconds());
  }

  private Births.@Nullable Late late() {
    for (Moment look : repeated.isEmpty() ? List.<Moment>of() : progress.earlierLooks()) {
      Reading reading = since(look);
      if (reading.isSteady() && reading.share() >= NOTICEABLE_SHARE) {
        return new Births.Late(look, reading.share());
      }
    }
    return null;
  }

  private Reading since(Moment from) {
    if (!anyTransaction
        || (!owned && now.transactions() - from.transactions() < FEWEST_TRANSACTIONS)) {
      return byWork(repeated, false, from.work(), from);
    }
    Periods periods =
        new Periods(
            repeated, s -> s.birth().transactions(), from.transactions(), now.transactions());
    return read(periods, repeated, from);
  }

  private Reading byWork(
      List<Survivor> survivors, boolean inTransactions, float from, Moment since) {
    // The work clock stands still in an idle program, whose start-up would seem to be going on.
    double newest = survivors.stream().mapToDouble(s -> s.birth().seconds()).max().orElse(0);
    if (!inTransactions
        && newest - start.seconds() < IDLE_SINCE * (now.seconds() - start.seconds())) {
      return new Reading(Pattern.THINNING_OUT, start, 1);
    }
    // The objects of one transaction are still one piece of evidence.
    Map<Long, Float> firstWork = new HashMap<>();
    survivors.forEach(s -> firstWork.merge(s.birth().transactions(), s.birth().work(), Math::min));
    Interruption pause = inTransactions ? Interruption.NONE : Interruption.among(survivors);
    ToDoubleFunction<Survivor> clock =
        s ->
            inTransactions
                ? firstWork.getOrDefault(s.birth().transactions(), 0f)
                : pause.leftOutOf(s.birth().work());
    return read(
        new Periods(survivors, clock, pause.leftOutOf(from), pause.leftOutOf(now.work())),
        survivors,
        since);
  }

  private Reading read(Periods periods, List<Survivor> survivors, Moment since) {
    BirthSpread shape = BirthSpread.of(periods, large);
    if (shape.pattern() != Pattern.STEADY) {
      return new Reading(shape.pattern(), start, 1);
    }
    double total = survivors.stream().mapToDouble(Survivor::weight).sum();
    return new Reading(Pattern.STEADY, since, Math.min(1, shape.steadyWeight() / total));
  }

  /** Whether the wait since the newest birth is like the waits before. A start-up's has no end. */
  private boolean stillCome() {
    double[] births = all.stream().mapToDouble(s -> s.birth().work()).sorted().toArray();
    double longest = 0;
    for (int i = births.length / 2 + 1; i < births.length; i++) {
      longest = Math.max(longest, births[i] - births[i - 1]);
    }
    return births.length > 0 && now.work() - births[births.length - 1] <= 2 * longest;
  }

  private int dominantType() {
    return repeated.stream()
        .collect(Collectors.groupingBy(Survivor::type, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(count -> count.getValue() >= NEARLY_ALL * repeated.size())
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(Survivor.UNOWNED);
  }

  private boolean sitesAreNew() {
    float first = firstBirth().work();
    return first - startOfSites() <= WARM_UP * (now.work() - first);
  }

  /** When the last of the sites that matter here began to allocate. */
  private float startOfSites() {
    Map<Integer, Long> counts =
        repeated.stream()
            .collect(Collectors.groupingBy(s -> s.origin().site(), Collectors.counting()));
    long most = Collections.max(counts.values());
    return (float)
        repeated.stream()
            .filter(s -> counts.getOrDefault(s.origin().site(), 0L) * 2 >= most)
            .mapToDouble(s -> s.origin().siteStart())
            .max()
            .orElse(0);
  }

  private Moment firstBirth() {
    return Collections.min(repeated, Comparator.comparing(s -> s.birth().work())).birth();
  }
}
