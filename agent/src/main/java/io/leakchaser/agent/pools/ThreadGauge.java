package io.leakchaser.agent.pools;

import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import io.leakchaser.tracker.pools.ProcessStatus;
import io.leakchaser.tracker.pools.SystemLimits;
import org.jspecify.annotations.Nullable;

/** The system's threads. Where the kernel does not tell, only Java's are counted. */
final class ThreadGauge {
  private ThreadGauge() {}

  static Level read(@Nullable ProcessStatus status, SystemLimits limits) {
    long threads = status == null ? javaThreads() : status.threads();
    return new Level(PoolNames.THREADS, threads, SystemLimits.orNull(limits.threads()));
  }

  private static int javaThreads() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group.activeCount();
  }
}
