package io.leakchaser.agent.pools;

import static io.leakchaser.tracker.pools.KernelFiles.UNLIMITED;

import io.leakchaser.agent.pools.JvmMemory.Space;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import io.leakchaser.tracker.pools.SystemLimits;
import org.jspecify.annotations.Nullable;

/** The classes' memory. The JVM's limit is on what is committed, gaps included. */
final class MetaspaceGauge {
  private MetaspaceGauge() {}

  static @Nullable Level read(JvmMemory jvm, SystemLimits limits) {
    Space all = jvm.metaspace();
    if (all.committed() == 0) {
      return null;
    }
    long limit = Math.min(Math.min(all.limit(), whenClassSpaceIsFull(jvm)), limits.memory());
    return new Level(PoolNames.METASPACE, all.committed(), SystemLimits.orNull(limit));
  }

  /** One part has a limit of its own. It is taken to keep its present share. */
  private static long whenClassSpaceIsFull(JvmMemory jvm) {
    Space part = jvm.classSpace();
    return part.committed() == 0
        ? UNLIMITED
        : (long) ((double) part.limit() / part.committed() * jvm.metaspace().committed());
  }
}
