package io.leakchaser.agent.pools;

import static io.leakchaser.tracker.pools.KernelFiles.UNLIMITED;

import io.leakchaser.hook.LeakChaserPools;
import io.leakchaser.tracker.pools.CostBudget;
import io.leakchaser.tracker.pools.Mappings;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import io.leakchaser.tracker.pools.ProcessStatus;
import io.leakchaser.tracker.pools.SystemLimits;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What native code has asked for, resident or not, less direct buffers.
 *
 * <p>The allocator knows best, but may stall other threads while it counts. Between its answers, or
 * without any, the level moves with the writable memory that the JVM does not account for.
 */
final class MallocGauge {
  private static final long LONGEST_COUNT = TimeUnit.MILLISECONDS.toNanos(50);

  private final @Nullable LeakChaserPools library;
  private final Mappings mappings;
  private final CostBudget budget = new CostBudget(System::nanoTime, LONGEST_COUNT);
  private final long[] usedAndFree = new long[2];
  private @Nullable String allocator;

  /** By how much the writable memory was above the allocator's last answer. */
  private long excess;

  MallocGauge(@Nullable LeakChaserPools library, Mappings mappings) {
    this.library = library;
    this.mappings = mappings;
  }

  @Nullable Level read(
      @Nullable ProcessStatus status, JvmMemory jvm, long direct, SystemLimits limits) {
    long writable = status == null ? 0 : unaccounted(status, jvm);
    if (library != null && budget.begin()) {
      allocator = library.allocator(usedAndFree);
      budget.end();
      excess = allocator == null ? 0 : writable - usedAndFree[0];
    }
    if (status == null && allocator == null) {
      return null;
    }
    long used = Math.max(0, writable - excess - direct);
    long room = status == null ? UNLIMITED : roomToMap(status, limits);
    long limit = room < limits.memory() - used ? used + room : limits.memory();
    return new Level(PoolNames.MALLOC, used, SystemLimits.orNull(limit));
  }

  private long unaccounted(ProcessStatus status, JvmMemory jvm) {
    return status.data()
        - (mappings.heapIsShared() ? 0 : jvm.heap())
        - jvm.code()
        - jvm.metaspace().committed()
        - status.threads() * mappings.usualStack();
  }

  private static long roomToMap(ProcessStatus status, SystemLimits limits) {
    return Math.min(limits.addresses() - status.addresses(), limits.data() - status.data());
  }

  /** Its name, or null if it has given no figures. */
  @Nullable String allocator() {
    return allocator;
  }

  /** What the allocator had free at its last answer. Some of that may not be resident. */
  long keptFree() {
    return usedAndFree[1];
  }
}
