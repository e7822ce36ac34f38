package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.run.Timeline;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The histories of all rows of the census. One thread at a time uses it. */
public final class Watches {
  /** A walk may miss what the application moves meanwhile, but not time after time. */
  private static final int MISSES_OF_A_ROW_THAT_IS_GONE = 3;

  private static final int BYTES_FOR_EACH_ROW = 700;
  private static final int BYTES_FOR_EACH_MEASUREMENT = 260;
  private static final int FEWEST_KEPT = 12;
  private static final int MOST_KEPT = 64;

  /** A rise of less than both of these is not worth describing yet. */
  private static final int NOTABLE_BYTES = 2 << 10;

  private static final int NOTABLE_ENTRIES = 8;
  private static final int MANY_TRANSACTIONS = 256;
  private static final double ERROR_OF_A_LONG_CHAIN = 0.001;
  private static final int FEW_CENSUSES = 4;
  private static final int MOST_DESCRIBED = 64;

  /** Which rows must have had next to nothing, if a census has not met them. */
  public enum Sight {
    ALL,
    /** All but those that only local variables hold. A thread may not have read its own yet. */
    SOME_LOCALS,
    /** None. */
    PART
  }

  private final Map<String, Watch> byKey = new HashMap<>();
  private final long mostBytes;

  /** When a census last saw all; null if none has, or one has run out of room since. */
  private @Nullable Moment lastSawAll;

  /** The same of one that had the variables of all threads. */
  private @Nullable Moment lastSawLocals;

  private int censuses;

  /** Those that came before the first transaction. */
  private int censusesOfStartUp;

  private int kept = MOST_KEPT;

  /** Initialises the classes that only a later count needs. */
  public static void preload() {
    try {
      for (Class<?> type : List.of(Sight.class, Series.class, Scale.class)) {
        MethodHandles.lookup().ensureInitialized(type);
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The histories take about so much of the heap at most. */
  public Watches(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** Takes in a census. */
  public void record(Timeline times, Map<String, Reading> readings, Sight sight) {
    int changing = 0;
    List<Measurement> vanished = new ArrayList<>();
    for (Iterator<Watch> watches = byKey.values().iterator(); watches.hasNext(); ) {
      Watch watch = watches.next();
      Reading reading = readings.get(watch.key());
      watch.missed = reading == null ? watch.missed + 1 : 0;
      if (watch.missed == 1 && watch.latest().entries() >= NOTABLE_ENTRIES) {
        vanished.add(watch.history().get(watch.history().size() - 1));
      }
      if (watch.missed >= MISSES_OF_A_ROW_THAT_IS_GONE && watch.reported() == null) {
        watches.remove();
      } else if (reading != null || isGone(watch, sight)) {
        watch.add(
            reading == null
                ? new Measurement(times.middle(), Reading.NOTHING)
                : Measurement.of(reading, times),
            kept);
        changing += watch.history().size() > 2 ? 1 : 0;
      }
    }
    // Past the limit, a row has to be large to get a history.
    int mostRows = (int) (mostBytes / 2 / BYTES_FOR_EACH_ROW);
    for (Map.Entry<String, Reading> row : readings.entrySet()) {
      long least =
          (long) NOTABLE_BYTES * byKey.size() / mostRows * (byKey.size() < mostRows ? 0 : 1);
      if (!byKey.containsKey(row.getKey())
          && row.getValue().bytes() >= least
          && byKey.size() < 2 * mostRows) {
        Watch watch = new Watch(row.getKey());
        Measurement moved = takeSame(vanished, row.getValue());
        Moment empty = row.getValue().shape() == Reading.Shape.LOCAL ? lastSawLocals : lastSawAll;
        Measurement first = Measurement.of(row.getValue(), times);
        empty = censuses == 0 && hasOneForEachTransaction(first) ? Moment.START : empty;
        if (moved != null) {
          watch.add(moved, kept);
        } else if (empty != null) {
          watch.add(new Measurement(empty, Reading.NOTHING), kept);
        }
        watch.add(first, kept);
        byKey.put(row.getKey(), watch);
      }
    }
    long affordable = mostBytes / 2 / BYTES_FOR_EACH_MEASUREMENT / Math.max(1, changing);
    kept = (int) Math.max(FEWEST_KEPT, Math.min(MOST_KEPT, affordable));
    lastSawAll = sight != Sight.PART ? times.at(0) : lastSawAll;
    lastSawLocals = sight == Sight.ALL ? times.at(0) : lastSawLocals;
    censuses++;
    censusesOfStartUp += times.at(0).transactions() == 0 ? 1 : 0;
  }

  /**
   * Such a row was empty at the start. A short run may be over before its first count is. A table
   * states its size as the walk meets it, and a queue's is known when the walk reaches its end.
   */
  private static boolean hasOneForEachTransaction(Measurement first) {
    long entries = first.reading().entries();
    long doubt = (long) (ERROR_OF_A_LONG_CHAIN * entries);
    return entries >= MANY_TRANSACTIONS
        && (Math.abs(entries - first.at().transactions()) <= doubt
            || Math.abs(entries - first.until().transactions()) <= doubt);
  }

  private static boolean isGone(Watch watch, Sight sight) {
    boolean isInDoubt =
        watch.reported() != null
            || (sight == Sight.SOME_LOCALS && watch.latest().shape() == Reading.Shape.LOCAL);
    return sight != Sight.PART && (!isInDoubt || watch.missed >= MISSES_OF_A_ROW_THAT_IS_GONE);
  }

  /** A container whose shortest path has changed leaves one row, and makes another. */
  private static @Nullable Measurement takeSame(List<Measurement> vanished, Reading now) {
    for (int i = 0; i < vanished.size(); i++) {
      Reading before = vanished.get(i).reading();
      if (before.entries() <= (1 + Piles.EQUAL_COUNTS) * now.entries()
          && 2 * before.entries() > now.entries()
          && !now.classes().isEmpty()
          && before.countOf(now.classes().get(0).className(), now.classes().get(0).areKeys()) > 0) {
        return vanished.remove(i);
      }
    }
    return null;
  }

  /** A census had no room for all, so a row that the next one meets first may be an old one. */
  public void lostSight() {
    lastSawAll = null;
    lastSawLocals = null;
  }

  public int censuses() {
    return censuses;
  }

  public @Nullable Watch get(String key) {
    return byKey.get(key);
  }

  /** A history of two counts can show no trend, only that there is more. */
  public @Nullable Rise riseOf(Watch watch) {
    List<Measurement> history = watch.history();
    int ofTheWork =
        history.get(history.size() - 1).at().transactions() > 0
            ? censuses - censusesOfStartUp
            : censuses;
    return watch.rise() == null && ofTheWork <= FEW_CENSUSES && !watch.turnsOver()
        ? Trend.ofTwo(history)
        : watch.rise();
  }

  /** Whether any row rises by enough to be worth a description. */
  public boolean anyRises() {
    for (Watch watch : byKey.values()) {
      if (watch.reported() != null || isNotable(watch.rise())) {
        return true;
      }
    }
    return false;
  }

  /**
   * The keys of large rows that only local variables hold, and that changed when last seen. The
   * largest is first.
   */
  public List<String> changingLocals() {
    List<String> keys = new ArrayList<>();
    long largest = 0;
    for (Watch watch : byKey.values()) {
      List<Measurement> history = watch.history();
      Reading latest = watch.latest();
      if (latest.shape() == Reading.Shape.LOCAL
          && latest.bytes() >= NOTABLE_BYTES
          && (history.size() < 2
              || !history.get(history.size() - 2).reading().countsTheSameAs(latest))) {
        keys.add(latest.bytes() > largest ? 0 : keys.size(), watch.key());
        largest = Math.max(largest, latest.bytes());
      }
    }
    return keys;
  }

  private static boolean isNotable(@Nullable Rise rise) {
    return rise != null
        && ((rise.series() != Series.DATA && rise.gain() >= NOTABLE_ENTRIES)
            || rise.share() * rise.to().reading().bytes() >= NOTABLE_BYTES);
  }

  /** The findings and the rows that rise most, each with the reading from which it has grown. */
  public Map<String, Reading> growing() {
    Map<String, Reading> growing = new HashMap<>();
    byKey.values().stream()
        .filter(watch -> isNotable(riseOf(watch)))
        .sorted(
            Comparator.comparingDouble(watch -> -weightOf(Objects.requireNonNull(riseOf(watch)))))
        .limit(MOST_DESCRIBED)
        .forEach(
            watch ->
                growing.put(watch.key(), Objects.requireNonNull(riseOf(watch)).from().reading()));
    for (Watch watch : byKey.values()) {
      Rise reported = watch.reported();
      if (reported != null) {
        growing.put(watch.key(), reported.from().reading());
      }
    }
    return growing;
  }

  /** Entries count too, as their objects may have a shorter path from elsewhere. */
  private static double weightOf(Rise rise) {
    return rise.share() * rise.to().reading().bytes() + rise.gain();
  }

  /** The keys of the rows that have gained most since they were first counted, steadily or not. */
  public Set<String> gainers(int most) {
    return byKey.values().stream()
        .filter(
            watch ->
                Rise.between(watch.history().get(0), new Measurement(Moment.START, watch.latest()))
                    != null)
        .sorted(
            Comparator.comparingLong(
                watch -> watch.history().get(0).reading().bytes() - watch.latest().bytes()))
        .limit(most)
        .map(Watch::key)
        .collect(Collectors.toSet());
  }
}
