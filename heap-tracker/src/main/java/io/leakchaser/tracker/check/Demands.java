package io.leakchaser.tracker.check;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.watch.Level;
import io.leakchaser.tracker.watch.PoolLevels;
import io.leakchaser.tracker.watch.Rise;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells which pool a pile will exhaust first, and how much of that it has. */
final class Demands {
  /** How much of a pool a pile has. */
  record Demand(Level pool, long amount) {
    /** All of a pile grows at one pace, so this ranks the pools by the time that is left. */
    double shareOfTheRoom() {
      return amount / Math.max(1.0, (double) pool.limit() - pool.used());
    }
  }

  private Demands() {}

  static Demand first(Sighting seen, @Nullable Rise rise, Level heap, PoolLevels pools) {
    Pile pile = seen.pile();
    Sighting.Taken taken = seen.taken();
    if (seen.blocks().areAny()) {
      return new Demand(
          pools.level(PoolNames.MALLOC), pile.size().bytes() + Math.max(1, seen.blocks().bytes()));
    }
    List<Demand> demands = new ArrayList<>();
    if (taken != null) {
      demands.add(new Demand(pools.level(taken.pool()), taken.amount()));
    }
    demands.add(new Demand(heap, pile.size().bytes()));
    if (seen.claim() == Evidence.Claim.GROWTH && rise != null) {
      demands.add(new Demand(pools.level(PoolNames.DIRECT), pile.size().directBytes()));
      if (pile.nature() == Pile.Nature.THREADS && !pile.className().endsWith("VirtualThread")) {
        demands.add(new Demand(pools.level(PoolNames.THREADS), pile.count()));
      } else if (pile.nature() == Pile.Nature.LOADERS || pile.nature() == Pile.Nature.CLASSES) {
        // Nothing tells one class's size, so the pile is taken to have what the pool has gained.
        Level metaspace = pools.level(PoolNames.METASPACE);
        double since = rise.to().at().seconds() - rise.seconds() / 2;
        demands.add(
            new Demand(
                metaspace,
                Math.min(
                    metaspace.used(), Math.round(2 * metaspace.gainSince(since) / rise.share()))));
      }
    }
    return Collections.max(demands, Comparator.comparingDouble(Demand::shareOfTheRoom));
  }
}
