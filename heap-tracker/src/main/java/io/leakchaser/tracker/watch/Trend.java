package io.leakchaser.tracker.watch;

import static io.leakchaser.tracker.watch.Standstill.LEVEL_PACE;
import static io.leakchaser.tracker.watch.Standstill.LEVEL_PART;

import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.run.Moment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether the floor of a row keeps rising. */
public final class Trend extends Curve {
  static final int ERRORS_BEYOND_DOUBT = 4;
  static final int FEWEST_TRANSACTIONS = 20;

  /** With fewer measurements than this, each stretch between two must have about the same pace. */
  private static final int ENOUGH_MEASUREMENTS = 5;

  private static final int FEWEST_MEASUREMENTS = 3;
  private static final double SAME_PACE = 0.6;

  /** In a shorter history, time mostly measures the JIT's warm-up. */
  private static final double FEWEST_SECONDS = 10;

  /** A scheduled job needs less: so many seconds, with about this share of one pace throughout. */
  private static final double FEWEST_SECONDS_OF_A_JOB = 2;

  private static final double PACE_OF_A_JOB = 0.75;

  /** The pace of a rise's second half, as a share of that of its first. */
  private static final double KEEPS_PACE = 0.7;

  /** The same after a faster beginning, since a cache that fills ever more slowly has one too. */
  private static final double KEEPS_PACE_AFTER_WARM_UP = 0.85;

  /** A stretch that is this much of the history is judged by its own pace alone. */
  private static final double MOST_OF_THE_HISTORY = 2 / 3.0;

  /** A shorter stretch must be this many times as steep as the one before it. */
  private static final double STEEPER = 1.5;

  private static final double NEARLY_ONE = 0.9;
  private static final double IDLE = 0.99;
  private static final double NEARLY_ALL = 0.95;
  private static final double SECONDS_OF_A_REST = 2;

  private static final int FEWEST_ENLARGEMENTS = 4;
  private static final double ENLARGEMENT = 1.4;

  private Trend(List<Measurement> history, Series series, Scale scale) {
    super(history, series, scale);
  }

  /** The longest steady rise that still goes on, if there is one. */
  public static @Nullable Rise rise(List<Measurement> history) {
    if (history.size() < FEWEST_MEASUREMENTS) {
      return null;
    }
    Measurement latest = history.get(history.size() - 1);
    for (Series series : Series.values()) {
      Rise longest = null;
      boolean isWorthALook = series.of(latest.reading()) > 2 && series.tellsOf(latest.reading());
      // Transactions stand still while a service is idle, and a worker has none.
      for (Scale scale : Scale.values()) {
        if (isWorthALook
            && (scale != Scale.TRANSACTIONS
                || hasTransactions(history, history.get(0).at())
                || hasOneBetweenAnyTwo(history))) {
          Rise rise = new Trend(withoutIdleness(history, scale), series, scale).longestRise();
          rise = rise != null && scale == Scale.WORK && misleads(history, rise) ? null : rise;
          longest = longer(longest, rise);
        }
      }
      if (series == Series.ENTRIES) {
        longest = longer(longest, InStep.rise(history));
      }
      if (longest != null) {
        return longest;
      }
    }
    return null;
  }

  private static @Nullable Rise longer(@Nullable Rise one, @Nullable Rise other) {
    return other != null && (one == null || other.seconds() > one.seconds()) ? other : one;
  }

  /** All that a history shows if it has just two measurements between which the program went on. */
  static @Nullable Rise ofTwo(List<Measurement> history) {
    Moment now = history.get(history.size() - 1).at();
    Scale scale = now.transactions() > 0 ? Scale.TRANSACTIONS : Scale.WORK;
    List<Measurement> two = withoutIdleness(history, scale);
    // A walk that lasted until the end tells no more than the last count.
    if (two.size() == 3 && scale.of(two.get(1).until()) >= NEARLY_ALL * scale.of(now)) {
      two.remove(1);
    }
    return two.size() == 2 ? Rise.between(two.get(0), two.get(1)) : null;
  }

  /** A row has not levelled off if the program has done nothing since it was last counted. */
  private static List<Measurement> withoutIdleness(List<Measurement> history, Scale scale) {
    int last = history.size() - 1;
    boolean wasIdle =
        last > 1
            && scale != Scale.SECONDS
            && isTheSame(history.get(last - 1).reading(), history.get(last).reading())
            && scale.of(history.get(last - 1).until()) >= IDLE * scale.of(history.get(last).at());
    List<Measurement> busy = new ArrayList<>(history);
    if (wasIdle) {
      busy.remove(last - 1);
    }
    return busy;
  }

  private static boolean isTheSame(Reading one, Reading other) {
    double error = Math.max(Series.ENTRIES.errorOf(one), Series.ENTRIES.errorOf(other));
    double doubt = Math.max(ERRORS_BEYOND_DOUBT * error, (1 - IDLE) * other.entries());
    return one.countsTheSameAs(other) || Math.abs(one.entries() - other.entries()) < doubt;
  }

  /**
   * Of a rise by allocation. A warm-up allocates more for each transaction, and so looks steady.
   * Where transactions went on throughout, they are the better clock.
   */
  private static boolean misleads(List<Measurement> history, Rise rise) {
    // No record's equals, as linking one initialises classes of the JDK, and the heap may be full.
    int first = 0;
    while (history.get(first).at().seconds() < rise.from().at().seconds()) {
      first++;
    }
    Moment halfway = history.get((first + history.size() - 1) / 2).at();
    return (hasTransactions(history, halfway)
            && halfway.transactions() - rise.from().at().transactions() >= FEWEST_TRANSACTIONS)
        || hasRestedSinceItFilled(history, rise);
  }

  /** What a program fills as it starts may be nearly all that it ever allocates. */
  private static boolean hasRestedSinceItFilled(List<Measurement> history, Rise rise) {
    Moment now = rise.to().at();
    Moment filled = now;
    for (int i = history.size() - 1;
        i >= 0
            && rise.series().of(history.get(i).reading()) - rise.series().of(rise.from().reading())
                >= NEARLY_ALL * rise.gain();
        i--) {
      filled = history.get(i).at();
    }
    return now.work() > filled.work()
        && now.seconds() - filled.seconds()
            > Math.max(
                SECONDS_OF_A_REST, LEVEL_PART * (filled.seconds() - rise.from().at().seconds()));
  }

  /** As in a leak test of few calls, whose allocation is too little to measure its progress. */
  private static boolean hasOneBetweenAnyTwo(List<Measurement> history) {
    for (int i = 1; i < history.size(); i++) {
      if (history.get(i).at().transactions() == history.get(i - 1).at().transactions()) {
        return false;
      }
    }
    return true;
  }

  static boolean hasTransactions(List<Measurement> history, Moment since) {
    long transactions = history.get(history.size() - 1).at().transactions();
    return transactions - since.transactions() >= FEWEST_TRANSACTIONS;
  }

  private @Nullable Rise longestRise() {
    for (int first = 0; first <= last + 1 - FEWEST_MEASUREMENTS; first++) {
      // Level measurements before a rise are no part of it.
      if (floor[first + 1] > floor[first]
          && counts[first] == floor[first]
          && at[last] > at[first]
          && isOnATellingClock(first)
          && ((isSteadyFrom(first) && isSteadyWhereMeasured(first) && standsOut(first))
              || isEnlargedFrom(first))) {
        // A count at the top of a tooth may have had more owners than there are now.
        int halfway = middleOf(first);
        while (counts[halfway] > floor[halfway]) {
          halfway--;
        }
        return series.isOfItsOwners(history.get(halfway).reading(), history.get(last).reading())
            ? null
            : riseFrom(first);
      }
    }
    return null;
  }

  private boolean isOnATellingClock(int first) {
    if (scale != Scale.SECONDS
        || at[last] - at[0] >= FEWEST_SECONDS
        || history.get(last).at().work() == 0) {
      return true;
    }
    boolean isLikeAJob =
        1 + last - first >= ENOUGH_MEASUREMENTS
            && at[last] - at[first] >= FEWEST_SECONDS_OF_A_JOB
            && floor[first] - floor[0] < LEVEL_PART * (floor[last] - floor[first]);
    for (int i = first + 1; isLikeAJob && i <= last; i++) {
      double share = pace(i - 1, i) / pace(first, last);
      isLikeAJob = share >= PACE_OF_A_JOB && share <= 1 / PACE_OF_A_JOB;
    }
    return isLikeAJob;
  }

  private Rise riseFrom(int first) {
    double pace = pace(first, last);
    double before = first == 0 ? pace : pace(first - 1, first);
    return new Rise(
        series,
        history.get(first),
        history.get(last),
        1 + last - first,
        (at[last] - at[first]) / (at[last] - at[0]),
        before <= LEVEL_PACE * pace || (first > 0 && pace(0, first) >= 2 * pace));
  }

  /** One long gap, such as a start-up, must not outweigh all the measurements that follow it. */
  private boolean isSteadyWhereMeasured(int first) {
    return last - first < FEWEST_MEASUREMENTS
        || at[first + 1] - at[first] < at[last] - at[first + 1]
        || isSteadyFrom(first + 1);
  }

  private boolean isSteadyFrom(int first) {
    double quarter = (at[last] - at[first]) / 4;
    for (int i = 0; i < 4; i++) {
      if (gain(at[first] + i * quarter, at[first] + (i + 1) * quarter) <= 0) {
        return false;
      }
    }
    if (last - first == 2 && at[last] - at[last - 1] <= quarter / 4 && !endsAtItsPace(first)) {
      return false;
    }
    boolean isShort = 1 + last - first < ENOUGH_MEASUREMENTS;
    // Counts are whole numbers, so any stretch may have ended just before its next entry.
    double forOneEntry = Math.min(1 / pace(first, last), quarter / 2);
    double lastGain = at[first];
    double longestWait = 0;
    for (int i = first + 1; i <= last; i++) {
      if (isShort
          && at[i] - at[i - 1] > quarter / 4
          && floor[i] - floor[i - 1]
              < SAME_PACE * pace(first, last) * (at[i] - at[i - 1] - forOneEntry)) {
        return false;
      }
      if (floor[i] > floor[i - 1]) {
        longestWait =
            Math.max(
                longestWait,
                floor[i - 1] > floor[Math.max(first, i - 2)] || i == first + 1
                    ? 0
                    : at[i] - lastGain);
        lastGain = at[i];
      }
    }
    double noise =
        Math.max(
            (double) deepestFall(isShort ? 0 : first),
            ERRORS_BEYOND_DOUBT * series.errorOf(history.get(last).reading()));
    // The floor of mere noise also climbs towards its end, so the last quarter does not count.
    return gain(at[first], at[last] - quarter) > noise
        && longestWait <= 2 * quarter
        && at[last] - lastGain <= Math.max(2 * longestWait, Math.max(forOneEntry, quarter / 5))
        && keepsPace(first, KEEPS_PACE)
        && keepsPace(afterTheSlowBeginning(first), KEEPS_PACE);
  }

  /**
   * Any curve is near its line at the end, so a middle that lies there gets no benefit of doubt.
   */
  private boolean endsAtItsPace(int first) {
    double longest = at[last] - scale.of(history.get(last - 1).at());
    return floor[last] - floor[last - 1] >= SAME_PACE * pace(first, last) * longest;
  }

  /** A cache that fills late, and ever more slowly, also gains most in its second half. */
  private int afterTheSlowBeginning(int first) {
    int begun = first;
    while (begun + FEWEST_MEASUREMENTS <= last
        && floor[begun + 1] - floor[first] < LEVEL_PACE * (floor[last] - floor[first])) {
      begun++;
    }
    return begun;
  }

  private long deepestFall(int first) {
    long highest = 0;
    long deepest = 0;
    for (int i = first; i <= last; i++) {
      highest = Math.max(highest, counts[i]);
      deepest = Math.max(deepest, highest - counts[i]);
    }
    return deepest;
  }

  /** Any short stretch of a curve that levels off, or of one tooth, looks like a steady rise. */
  private boolean standsOut(int first) {
    double length = at[last] - at[first];
    double before = gain(at[first] - length, at[first]) / Math.min(length, at[first] - at[0]);
    boolean steeper = floor[first] == floor[0] || pace(first, last) >= STEEPER * before;
    for (int i = 0; i < first; i++) {
      steeper &= counts[i] < counts[last];
    }
    return length >= MOST_OF_THE_HISTORY * (at[last] - at[0])
        ? floor[first] == floor[0] || steeper || keepsPace(first, KEEPS_PACE_AFTER_WARM_UP)
        : steeper && 1 + last - first >= ENOUGH_MEASUREMENTS;
  }

  /** An array whose zeros are data shows its growth only when it is replaced by a longer one. */
  private boolean isEnlargedFrom(int first) {
    int enlargements = 0;
    int latest = first;
    for (int i = first + 1; i <= last; i++) {
      if (floor[i] >= ENLARGEMENT * floor[latest] && floor[i] > floor[i - 1]) {
        enlargements++;
        latest = i;
      }
    }
    return series == Series.DATA
        && enlargements >= FEWEST_ENLARGEMENTS
        && history.get(last).reading().owners() == history.get(middleOf(first)).reading().owners()
        && lengthOfAnArray(last) >= ENLARGEMENT * lengthOfAnArray(first + 1)
        && deepestFall(first) == 0
        && 2 * (at[latest - 1] - at[first]) >= KEEPS_PACE * (at[last] - at[first]);
  }

  /** On average. A cache that has filled with arrays has more of them, but no longer ones. */
  private double lengthOfAnArray(int i) {
    Reading reading = history.get(i).reading();
    return (double) reading.dataBytes() / Math.max(1, reading.arrays());
  }

  private boolean keepsPace(int first, double least) {
    int middle = middleOf(first);
    // Counts are whole numbers, so the first half may have gained nearly one too many.
    double early = Math.max(0, (floor[middle] - floor[first]) - NEARLY_ONE);
    return pace(middle, last) * (at[middle] - at[first]) >= least * early;
  }

  /** A measurement and no point between two, since a long stretch may hide where growth ended. */
  private int middleOf(int first) {
    double middle = (at[first] + at[last]) / 2;
    int nearest = first + 1;
    for (int i = nearest + 1; i < last; i++) {
      nearest = Math.abs(at[i] - middle) < Math.abs(at[nearest] - middle) ? i : nearest;
    }
    return nearest;
  }
}
