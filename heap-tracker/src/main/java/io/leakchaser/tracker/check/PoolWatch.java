package io.leakchaser.tracker.check;

import io.leakchaser.tracker.pools.Advice;
import io.leakchaser.tracker.pools.CannotWatchException;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.Pools;
import io.leakchaser.tracker.pools.ProcessMemory;
import io.leakchaser.tracker.pools.TakerWatch;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.PoolLevels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the pools' sizes and, for as long as one rises, finds who takes from it. */
final class PoolWatch {
  private static final double SECONDS_BETWEEN_READINGS = 1;
  private static final double SECONDS_BETWEEN_ADVICE = 15;

  /** The gain that is worth looking for the takers of each pool that has any. */
  private static final Map<String, Long> NOTABLE =
      Map.of(PoolNames.MALLOC, 12L << 20, PoolNames.DIRECT, 12L << 20, PoolNames.DESCRIPTORS, 60L);

  /** A watch ends when its pool has not gained a part of that in the second half of it. */
  private static final int PARTS_TO_GO_ON = 4;

  private static final double SHORTEST_WATCH_SECONDS = 30;

  private record Open(TakerWatch watch, double since) {}

  final PoolLevels levels = new PoolLevels();
  private final Supplier<@Nullable Pools> maker;
  private final Tracker tracker;
  private final Map<String, Open> open = new HashMap<>();
  private final Map<String, Double> closedAt = new HashMap<>();
  private final Map<String, String> owners = new HashMap<>();
  private boolean isStarted;
  private @Nullable Pools pools;
  private double lastReading = Double.NEGATIVE_INFINITY;
  private double lastAdvice;

  PoolWatch(Supplier<@Nullable Pools> maker, Tracker tracker) {
    this.maker = maker;
    this.tracker = tracker;
  }

  /** To be called a few times a second, once the program has started. */
  void step() {
    Moment now = tracker.clock().now();
    Pools measured = now.seconds() - lastReading < SECONDS_BETWEEN_READINGS ? null : pools();
    if (measured == null) {
      return;
    }
    lastReading = now.seconds();
    levels.record(now, measured.levels());
    NOTABLE.forEach((pool, notable) -> steer(measured, pool, notable, now.seconds()));
    if (now.seconds() - lastAdvice >= SECONDS_BETWEEN_ADVICE) {
      lastAdvice = now.seconds();
      advice(measured.memory());
    }
  }

  boolean isStarted() {
    return isStarted;
  }

  private @Nullable Pools pools() {
    if (!isStarted) {
      isStarted = true;
      pools = maker.get();
    }
    return pools;
  }

  private void steer(Pools measured, String pool, long notable, double now) {
    Open watching = open.get(pool);
    if (watching == null && levels.keptGain(pool, closedAt.getOrDefault(pool, 0.0)) >= notable) {
      try {
        open.put(pool, new Open(measured.watch(pool), now));
      } catch (CannotWatchException e) {
        giveUp(pool, e);
      }
    } else if (watching != null
        && now - watching.since() >= SHORTEST_WATCH_SECONDS
        && levels.keptGain(pool, (watching.since() + now) / 2) < notable / PARTS_TO_GO_ON
        && levels.fullest() < Level.NEARLY_FULL) {
      open.remove(pool);
      watching.watch().close();
      closedAt.put(pool, now);
    }
  }

  private void giveUp(String pool, CannotWatchException reason) {
    open.remove(pool);
    closedAt.put(pool, tracker.clock().seconds());
    // The JDK's own buffers are found by their holder.
    if (!pool.equals(PoolNames.DIRECT) && levels.level(pool).isNearlyFull()) {
      tracker
          .warnings()
          .add(
              "takers-unseen",
              "The pool "
                  + pool
                  + " is filling, but who takes from it cannot be found, as "
                  + reason.getMessage()
                  + ".");
    }
  }

  /** Who has taken from the pools that rise. */
  Takers takers() {
    Takers takers = new Takers(owners);
    for (Map.Entry<String, Open> watching : List.copyOf(open.entrySet())) {
      try {
        takers.add(
            watching.getKey(), watching.getValue().watch().poll(), watching.getValue().since());
      } catch (CannotWatchException e) {
        giveUp(watching.getKey(), e);
      }
    }
    return takers;
  }

  /** Adds where the memory is, and the settings to change. */
  Report complete(Report report, boolean mayStart) {
    Pools measured = mayStart ? pools() : pools;
    ProcessMemory memory = measured == null ? null : measured.memory();
    // The heap that would fit shrinks as a leak beside it grows.
    boolean leaksBeside =
        report.findings().stream().anyMatch(one -> !one.pool().equals(PoolNames.HEAP));
    Stream<Warning> advice =
        advice(memory).stream()
            .filter(one -> !leaksBeside)
            .map(one -> new Warning(one.code(), one.message()));
    return report
        .withProcess(memory)
        .withWarnings(Stream.concat(report.warnings().stream(), advice).toList());
  }

  private List<Advice> advice(@Nullable ProcessMemory memory) {
    return pools == null || memory == null ? List.of() : pools.advice(memory);
  }

  void stop() {
    open.values().forEach(watching -> watching.watch().close());
    open.clear();
  }
}
