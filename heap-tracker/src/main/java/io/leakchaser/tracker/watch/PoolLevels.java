package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.ProcessMemory;
import io.leakchaser.tracker.run.Moment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How full each pool beside the heap is, and has been. One thread at a time uses it. */
public final class PoolLevels {
  private static final int MOST_KEPT = 48;

  /** A count is due when a pool has gained this share of its limit since the last. */
  private static final double NOTABLE_GAIN = 0.02;

  private static final class Pool {
    final History history = new History();
    long used;
    long usedAtCount;
    long limit = Long.MAX_VALUE;

    double share() {
      return (double) used / limit;
    }
  }

  private final Map<String, Pool> pools = new HashMap<>();

  public void record(Moment at, List<ProcessMemory.Level> levels) {
    for (ProcessMemory.Level level : levels) {
      Pool pool = pools.computeIfAbsent(level.pool(), name -> new Pool());
      pool.used = level.used();
      pool.usedAtCount =
          pool.history.points().isEmpty() ? pool.used : Math.min(pool.used, pool.usedAtCount);
      // Memory from malloc that was never touched takes nothing of the process's.
      pool.limit =
          level.limit() == null || level.pool().equals(PoolNames.MALLOC)
              ? Long.MAX_VALUE
              : level.limit();
      pool.history.add(new Measurement(at, Reading.of(pool.used, pool.used, 0)), MOST_KEPT);
    }
  }

  /** What malloc takes runs out with the process's memory. */
  public Level level(String name) {
    Pool pool =
        pools.getOrDefault(name.equals(PoolNames.MALLOC) ? PoolNames.PROCESS : name, new Pool());
    return new Level(
        name, pool.limit, pool.share() >= Level.NEARLY_FULL, List.copyOf(pool.history.points()));
  }

  /** How much more it has than at its lowest since so many seconds into the run, and has kept. */
  public long keptGain(String name, double sinceSeconds) {
    List<Measurement> points = pools.getOrDefault(name, new Pool()).history.points();
    int last = points.size() - 1;
    long lowest = Long.MAX_VALUE;
    for (int i = 0; i < last; i++) {
      lowest =
          points.get(i + 1).at().seconds() > sinceSeconds
              ? Math.min(lowest, points.get(i).reading().entries())
              : lowest;
    }
    // A compilation takes much for a moment.
    return lowest == Long.MAX_VALUE
        ? 0
        : Math.min(points.get(last).reading().entries(), points.get(last - 1).reading().entries())
            - lowest;
  }

  /** The share of its limit that the fullest has used. */
  public double fullest() {
    double fullest = 0;
    for (Pool pool : pools.values()) {
      fullest = Math.max(fullest, pool.share());
    }
    return fullest;
  }

  /** How full the fullest is of those that have gained notably since the last count; else zero. */
  public double fullestThatGains() {
    double fullest = 0;
    for (Pool pool : pools.values()) {
      fullest =
          pool.used - pool.usedAtCount >= NOTABLE_GAIN * pool.limit
              ? Math.max(fullest, pool.share())
              : fullest;
    }
    return fullest;
  }

  public void counted() {
    for (Pool pool : pools.values()) {
      pool.usedAtCount = pool.used;
    }
  }
}
