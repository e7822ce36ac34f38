package io.leakchaser.agent.pools;

import io.leakchaser.tracker.pools.CostBudget;
import io.leakchaser.tracker.pools.KernelFiles;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import io.leakchaser.tracker.pools.SystemLimits;
import java.io.File;
import org.jspecify.annotations.Nullable;

/** Open files, sockets and the like. */
final class DescriptorGauge {
  private final File onLinux;
  private final File elsewhere;
  private final CostBudget budget = new CostBudget(System::nanoTime, Long.MAX_VALUE);
  private long open;

  DescriptorGauge(KernelFiles files) {
    onLinux = files.file("proc/self/fd");
    elsewhere = files.file("dev/fd");
  }

  @Nullable Level read(SystemLimits limits) {
    // Since Linux 6.2, the folder's size is their number.
    long size = onLinux.length();
    if (size > 0) {
      open = size;
    } else if (budget.begin()) {
      String[] numbers = (onLinux.exists() ? onLinux : elsewhere).list();
      budget.end();
      // The listing takes one itself, and fails if none is left.
      open = numbers == null ? open : numbers.length - 1;
    }
    return open == 0
        ? null
        : new Level(PoolNames.DESCRIPTORS, open, SystemLimits.orNull(limits.descriptors()));
  }
}
