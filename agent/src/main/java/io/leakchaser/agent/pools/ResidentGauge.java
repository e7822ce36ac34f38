package io.leakchaser.agent.pools;

import io.leakchaser.hook.LeakChaserPools;
import io.leakchaser.tracker.pools.KernelFiles;
import io.leakchaser.tracker.pools.Mappings;
import io.leakchaser.tracker.pools.Mappings.Range;
import io.leakchaser.tracker.pools.MemoryClaims;
import io.leakchaser.tracker.pools.PageMap;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import io.leakchaser.tracker.pools.ProcessMemory.Part;
import io.leakchaser.tracker.pools.ProcessStatus;
import io.leakchaser.tracker.pools.SystemLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The resident memory that the kernel cannot take back, and where it is. */
final class ResidentGauge {
  private final KernelFiles files;
  private final boolean heapIsShared;
  private final Range heap;

  ResidentGauge(KernelFiles files, @Nullable LeakChaserPools library, Mappings mappings) {
    this.files = files;
    heapIsShared = mappings.heapIsShared();
    long[] range = library == null ? new long[2] : library.heap();
    heap = new Range(range[0], range[1]);
  }

  Level read(ProcessStatus status, JvmMemory jvm, SystemLimits limits) {
    long resident = status.anonymous() + sharedHeap(status, jvm);
    return new Level(PoolNames.PROCESS, resident, SystemLimits.orNull(limits.memory()));
  }

  /** Other shared memory is mapped files. Before JDK 21, ZGC maps each page three times. */
  private long sharedHeap(ProcessStatus status, JvmMemory jvm) {
    return heapIsShared ? Math.min(status.shared(), jvm.heap()) : 0;
  }

  List<Part> divide(ProcessStatus status, JvmMemory jvm, long direct, long malloc, long keptFree) {
    MemoryClaims claims = new MemoryClaims(status.anonymous() + sharedHeap(status, jvm));
    long measuredHeap = residentHeap(status, jvm);
    claims.claim(PoolNames.HEAP, measuredHeap);
    claims.claim(PoolNames.METASPACE, jvm.metaspace().committed());
    claims.claim(MemoryClaims.CODE, jvm.code());
    claims.claim(PoolNames.THREADS, residentStacks(status));
    claims.claim(PoolNames.DIRECT, direct);
    if (measuredHeap == PageMap.UNKNOWN) {
      claims.claim(PoolNames.HEAP, jvm.heap());
    }
    claims.claim(PoolNames.MALLOC, malloc);
    claims.claim(MemoryClaims.KEPT_FREE, keptFree);
    return claims.parts();
  }

  private long residentHeap(ProcessStatus status, JvmMemory jvm) {
    if (heapIsShared || status.hugePages() > 0) {
      return sharedHeap(status, jvm);
    }
    return heap.bytes() == 0 ? PageMap.UNKNOWN : PageMap.resident(files, List.of(heap));
  }

  private long residentStacks(ProcessStatus status) {
    List<Range> stacks = Mappings.read(files).stacks();
    return stacks.isEmpty()
        ? 0
        : PageMap.resident(files, stacks)
            * Math.max(status.threads(), stacks.size())
            / stacks.size();
  }
}
