package io.leakchaser.agent.pools;

import static io.leakchaser.tracker.pools.KernelFiles.UNLIMITED;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;

/**
 * What the JVM has committed, in bytes. All but the heap is 0 in a runtime that was linked without
 * java.management.
 *
 * @param metaspace it includes the class space
 */
record JvmMemory(long heap, long code, Space metaspace, Space classSpace) {
  private static final Space NONE = new Space(0, UNLIMITED);

  record Space(long committed, long limit) {}

  static JvmMemory read() {
    long heap = Runtime.getRuntime().totalMemory();
    return ModuleLayer.boot().findModule("java.management").isPresent()
        ? Beans.read(heap)
        : new JvmMemory(heap, 0, NONE, NONE);
  }

  /** Apart, so that it is linked only if the module is there. These beans need no MBean server. */
  private static final class Beans {
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans();

    static JvmMemory read(long heap) {
      long code = 0;
      Space metaspace = NONE;
      Space classSpace = NONE;
      for (MemoryPoolMXBean pool : POOLS) {
        if (pool.getName().startsWith("Code")) {
          code += spaceOf(pool).committed();
        } else if (pool.getName().equals("Metaspace")) {
          metaspace = spaceOf(pool);
        } else if (pool.getName().equals("Compressed Class Space")) {
          classSpace = spaceOf(pool);
        }
      }
      return new JvmMemory(heap, code, metaspace, classSpace);
    }

    private static Space spaceOf(MemoryPoolMXBean pool) {
      MemoryUsage usage = pool.getUsage();
      return new Space(usage.getCommitted(), usage.getMax() < 0 ? UNLIMITED : usage.getMax());
    }
  }
}
