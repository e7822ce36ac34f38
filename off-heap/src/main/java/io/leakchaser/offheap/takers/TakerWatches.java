package io.leakchaser.offheap.takers;

import io.leakchaser.hook.LeakChaserPools;
import io.leakchaser.tracker.pools.CannotWatchException;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.TakerWatch;
import java.lang.instrument.Instrumentation;

/** Starts the watch that suits a pool. */
public final class TakerWatches {
  private TakerWatches() {}

  public static TakerWatch start(
      String pool, LeakChaserPools library, Instrumentation instrumentation)
      throws CannotWatchException {
    return switch (pool) {
      case PoolNames.MALLOC -> SampledWatch.start(library, LeakChaserPools.MALLOC);
      case PoolNames.DESCRIPTORS -> SampledWatch.start(library, LeakChaserPools.DESCRIPTORS);
      case PoolNames.DIRECT -> BufferWatch.start(library, instrumentation);
      default -> throw new IllegalArgumentException("The census finds who takes from " + pool);
    };
  }
}
