package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.run.Moment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a row that gains the same number of entries for each transaction of one type. No other
 * clock need show that as steady: a scheduled job keeps its pace while the requests speed up, and
 * goes on when they pause.
 */
final class InStep {
  private static final int FEWEST_COUNTS = 4;

  /** How far a count may lie from its line, as a share of the whole gain. */
  private static final double TOLERANCE = 0.03;

  /** A type that runs at less than this share of its earlier pace may have been a start-up's. */
  private static final double STILL_RUNS = 0.5;

  /** This part of a rise is its beginning, or its end. */
  private static final double END = 0.2;

  private InStep() {}

  static @Nullable Rise rise(List<Measurement> history) {
    List<Measurement> rising = sinceItsFirstGain(history);
    for (int type : typesFollowed(rising)) {
      if (stillRuns(rising, type)) {
        return new Rise(
            Series.ENTRIES, rising.get(0), rising.get(rising.size() - 1), rising.size(), 1, false);
      }
    }
    return null;
  }

  /** Whether or not that type still runs. */
  static boolean followsAType(List<Measurement> history) {
    return !typesFollowed(sinceItsFirstGain(history)).isEmpty();
  }

  /** Empty if the row has ever had less, or has gained too seldom. */
  private static List<Measurement> sinceItsFirstGain(List<Measurement> history) {
    int first = 0;
    int counts = 1;
    for (int i = 1; i < history.size(); i++) {
      long change = entries(history.get(i)) - entries(history.get(i - 1));
      if (change < 0) {
        return List.of();
      }
      counts += change > 0 ? 1 : 0;
      first = counts == 1 ? i : first;
    }
    return counts < FEWEST_COUNTS ? List.of() : history.subList(first, history.size());
  }

  private static List<Integer> typesFollowed(List<Measurement> rising) {
    if (rising.isEmpty()) {
      return List.of();
    }
    Measurement from = rising.get(0);
    Measurement to = rising.get(rising.size() - 1);
    if (Series.ENTRIES.isOfItsOwners(from.reading(), to.reading())) {
      return List.of();
    }
    List<Integer> types = new ArrayList<>();
    for (int type = 0; type < to.at().byType().length; type++) {
      if (ended(from, to, type) >= Trend.FEWEST_TRANSACTIONS && isOnOneLine(rising, type)) {
        types.add(type);
      }
    }
    return types;
  }

  /** Whether its last transactions kept up with either the clock or the other types. */
  private static boolean stillRuns(List<Measurement> rising, int type) {
    Measurement from = rising.get(0);
    Measurement to = rising.get(rising.size() - 1);
    int late = rising.size() - 1;
    while (ended(rising.get(late), to, type) < END * ended(from, to, type)) {
      late--;
    }
    Moment since = rising.get(late).at();
    Moment now = to.at();
    double most = ended(rising.get(late), to, type) / (STILL_RUNS * ended(from, to, type));
    boolean ranLately = ended(rising.get(rising.size() - 2), to, type) > 0;
    return (ranLately
            && now.seconds() - since.seconds() <= most * (now.seconds() - from.at().seconds()))
        || now.transactions() - since.transactions()
            <= most * (now.transactions() - from.at().transactions());
  }

  private static boolean isOnOneLine(List<Measurement> rising, int type) {
    Measurement from = rising.get(0);
    Measurement to = rising.get(rising.size() - 1);
    double gain = (double) (entries(to) - entries(from));
    double each = gain / ended(from, to, type);
    long start = from.at().transactionsOf(type);
    // A transaction that is under way has added its entries, and is not yet counted.
    double doubt = each + TOLERANCE * gain;
    int telling = 0;
    for (Measurement point : rising) {
      long gained = entries(point) - entries(from);
      if (gained < each * (point.at().transactionsOf(type) - start) - doubt
          || gained > each * (point.until().transactionsOf(type) - start) + doubt) {
        return false;
      }
      // Any curve is near its line at both ends.
      telling += gained > END * gain && gained < (1 - END) * gain ? 1 : 0;
    }
    return telling > 0;
  }

  private static long ended(Measurement from, Measurement to, int type) {
    return to.at().transactionsOf(type) - from.at().transactionsOf(type);
  }

  private static long entries(Measurement measurement) {
    return measurement.reading().entries();
  }
}
