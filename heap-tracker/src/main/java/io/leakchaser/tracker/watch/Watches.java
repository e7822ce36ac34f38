package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.live.Clock;
import io.leakchaser.tracker.verdict.Measurement;
import io.leakchaser.tracker.walk.Pace;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The holders that are being watched, and when each is measured. One thread at a time uses it. */
public final class Watches {
  private static final double SHARE_OF_A_CORE = 0.003;
  private static final double SHARE_WHILE_THE_HEAP_FILLS = 0.25;

  // Until it is a finding, a holder that grows fast is counted for each hundredth of the heap.
  private static final double MOST_UNSEEN_BYTES = Runtime.getRuntime().maxMemory() / 100.0;
  private static final double SHARE_FOR_FAST_GROWTH = 0.02;

  /** How much more of that share a holder gets if it may be a leak. */
  private static final int WEIGHT_OF_THE_ACTIVE = 10;

  /** A gauge that is quicker than this needs no share. */
  private static final double CHEAP_SECONDS = 0.0002;

  private static final double LONGEST_PERIOD_SECONDS = 10;
  private static final int MEASUREMENTS_OF_A_YOUNG_WATCH = 32;

  private final Clock clock;
  private final double shortestPeriod;
  private Map<String, Watch> byKey = new LinkedHashMap<>();

  public Watches(Clock clock, double shortestPeriod) {
    this.clock = clock;
    this.shortestPeriod = shortestPeriod;
  }

  public Collection<Watch> all() {
    return byKey.values();
  }

  /**
   * Takes in what a look at the heap has shown.
   *
   * @param complete whether a holder that is not among the sightings must have lost its objects
   */
  public void see(List<Sighting> sightings, boolean complete, Pace pace) {
    Map<String, Watch> next = new LinkedHashMap<>();
    for (Sighting sighting : sightings) {
      // Classes pile up under one key in each loader.
      String key = sighting.group().key();
      if (!next.containsKey(key)) {
        Watch watch = byKey.get(key);
        if (watch == null) {
          watch = new Watch(sighting, clock, pace);
        } else {
          watch.see(sighting, clock, pace);
        }
        next.put(key, watch);
      }
    }
    byKey.forEach(
        (key, watch) -> {
          if (!next.containsKey(key)
              && outlivesBeingMissed(watch, complete, pace)
              && sightings.stream().noneMatch(sighting -> sighting.absorbs(watch.sighting()))) {
            next.put(key, watch);
          }
        });
    byKey = next;
  }

  /**
   * A walk may miss objects that the application moves meanwhile, so the gauge has the last word.
   */
  private boolean outlivesBeingMissed(Watch watch, boolean complete, Pace pace) {
    if (!watch.isReported() && (complete || !watch.isRising())) {
      return false;
    }
    long before = watch.count();
    return watch.measure(clock, pace) ? watch.count() > before / 2 : !complete;
  }

  public void measureAll(Pace pace) {
    all().forEach(watch -> watch.measure(clock, pace));
  }

  /** Measures those whose turn has come, and returns whether there were any. */
  public boolean measureDue(boolean heapIsFilling, Pace pace) {
    double weights = 0;
    for (Watch watch : all()) {
      weights += watch.gaugeSeconds() > CHEAP_SECONDS ? weight(watch) : 0;
    }
    double share =
        (heapIsFilling ? SHARE_WHILE_THE_HEAP_FILLS : SHARE_OF_A_CORE) / Math.max(1, weights);
    float now = clock.now().seconds();
    boolean any = false;
    for (Watch watch : all()) {
      List<Measurement> history = watch.history();
      double age = now - history.get(0).at().seconds();
      double period =
          heapIsFilling
              ? 0
              : Math.max(
                  shortestPeriod,
                  Math.min(LONGEST_PERIOD_SECONDS, age / MEASUREMENTS_OF_A_YOUNG_WATCH));
      double affordable =
          watch.gaugeSeconds() > CHEAP_SECONDS ? watch.gaugeSeconds() / (share * weight(watch)) : 0;
      if (!watch.isReported()) {
        affordable =
            Math.min(
                affordable,
                Math.max(
                    watch.secondsToGain(MOST_UNSEEN_BYTES),
                    watch.gaugeSeconds() / SHARE_FOR_FAST_GROWTH));
      }
      if (now - history.get(history.size() - 1).at().seconds() >= Math.max(period, affordable)) {
        any |= watch.measure(clock, pace);
      }
    }
    return any;
  }

  private static int weight(Watch watch) {
    List<Measurement> history = watch.history();
    boolean grewLately =
        history.size() > 1 && watch.count() > history.get(history.size() - 2).count();
    return watch.isActive() || grewLately ? WEIGHT_OF_THE_ACTIVE : 1;
  }

  public Set<String> risingKeys() {
    return keys(Watch::isRising);
  }

  public Set<String> reportedKeys() {
    return keys(Watch::isReported);
  }

  private Set<String> keys(Predicate<Watch> wanted) {
    return all().stream()
        .filter(wanted)
        .map(watch -> watch.sighting().group().key())
        .collect(Collectors.toSet());
  }

  /** Whether a holder may be on its way to becoming a finding. */
  public boolean anyIsSuspect() {
    return all().stream().anyMatch(watch -> watch.isActive() && !watch.isReported());
  }

  boolean anyIsRising() {
    return all().stream().anyMatch(Watch::isRising);
  }

  /** Whether a holder may be growing, and only a walk can tell more. */
  boolean needWalks() {
    for (Watch watch : all()) {
      if (watch.roseUnseen() || (watch.isActive() && !watch.hasGauge())) {
        return true;
      }
    }
    return false;
  }

  /** The heap that the holders have gained since then, with all of those first seen later. */
  public double heapExplainedSince(double seconds) {
    return all().stream().mapToDouble(watch -> Math.max(0, watch.heapGainSince(seconds))).sum();
  }

  /** The heap that the suspect holders were measured to gain since then. */
  double heapGainedSince(double seconds) {
    double gained = 0;
    for (Watch watch : all()) {
      if (watch.isActive()) {
        double from = watch.wasWatchedAt(seconds) ? seconds : watch.history().get(0).at().seconds();
        gained += Math.max(0, watch.heapGainSince(from));
      }
    }
    return gained;
  }
}
