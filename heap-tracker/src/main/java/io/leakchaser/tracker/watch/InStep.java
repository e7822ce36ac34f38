package io.leakchaser.tracker.watch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a row that gains the same number of entries for each transaction of one type. No other
 * clock need show that as steady: a scheduled job keeps its pace while the requests speed up.
 */
final class InStep {
  private static final int FEWEST_MEASUREMENTS = 4;
  private static final int FEWEST_TRANSACTIONS = 20;

  /** How far a count may lie from its line, as a share of the whole gain. */
  private static final double TOLERANCE = 0.03;

  /** A type that runs at less than this share of its earlier pace may have been a start-up's. */
  private static final double STILL_RUNS = 0.5;

  private InStep() {}

  static @Nullable Rise rise(List<Measurement> history) {
    int last = history.size() - 1;
    int first = last;
    while (first > 0 && entries(history.get(first - 1)) < entries(history.get(first))) {
      first--;
    }
    if (1 + last - first < FEWEST_MEASUREMENTS || first > 1) {
      return null;
    }
    List<Measurement> rising = history.subList(first, last + 1);
    Measurement from = history.get(first);
    Measurement to = history.get(last);
    for (int type = 0; type < to.at().byType().length; type++) {
      if (stillRuns(rising, type)
          && isOnOneLine(rising, type)
          && !Trend.isOfItsOwners(Series.ENTRIES, from.reading(), to.reading())) {
        return new Rise(Series.ENTRIES, from, to, rising.size(), 1, false);
      }
    }
    return null;
  }

  private static boolean stillRuns(List<Measurement> rising, int type) {
    Measurement from = rising.get(0);
    Measurement before = rising.get(rising.size() - 2);
    Measurement to = rising.get(rising.size() - 1);
    return ended(from, to, type) >= FEWEST_TRANSACTIONS
        && pace(before, to, type) >= STILL_RUNS * pace(from, to, type);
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
      telling += gained > gain / 5 && gained < gain * 4 / 5 ? 1 : 0;
    }
    return telling > 0;
  }

  private static double pace(Measurement from, Measurement to, int type) {
    return ended(from, to, type) / (to.at().seconds() - from.at().seconds());
  }

  private static long ended(Measurement from, Measurement to, int type) {
    return to.at().transactionsOf(type) - from.at().transactionsOf(type);
  }

  private static long entries(Measurement measurement) {
    return measurement.reading().entries();
  }
}
