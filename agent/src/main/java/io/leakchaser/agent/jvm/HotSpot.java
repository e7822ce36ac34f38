package io.leakchaser.agent.jvm;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The management beans, which a linked runtime may lack. No bean may be used during premain. */
public final class HotSpot {
  private static final Set<String> WHOLE_HEAP_COLLECTORS =
      Set.of("G1 Old Generation", "PS MarkSweep", "MarkSweepCompact");

  private HotSpot() {}

  static boolean isManageable() {
    return ModuleLayer.boot().findModule("jdk.management").isPresent();
  }

  /** False for a flag that this JVM lacks. */
  static boolean isOn(String flag) {
    try {
      return isManageable() && Beans.flag(flag).equals("true");
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** Empty for the concurrent collectors, whose counts prove nothing. */
  static Optional<Long> wholeHeapCollections() {
    return isManageable() ? Beans.wholeHeapCollections() : Optional.empty();
  }

  /** What the last collection that covered the old generation left in use; 0 if that is unknown. */
  static long usedAfterOldCollection() {
    return isManageable() ? Pools.usedAfterCollection() : 0;
  }

  static void dumpHeap(Path file) throws IOException {
    Beans.diagnostics().dumpHeap(file.toString(), true);
  }

  /** Looks its beans up once, as it is asked many times a second while the heap is full. */
  private static final class Pools {
    private static final List<java.lang.management.MemoryPoolMXBean> ALL =
        ManagementFactory.getMemoryPoolMXBeans();

    static long usedAfterCollection() {
      long used = 0;
      for (java.lang.management.MemoryPoolMXBean pool : ALL) {
        java.lang.management.MemoryUsage usage = pool.getCollectionUsage();
        // ZGC's young generation is counted with all that was allocated during its collection.
        used += usage == null || pool.getName().contains("Young") ? 0 : usage.getUsed();
      }
      return used;
    }
  }

  /** Apart, so that asking whether the modules are there does not link them. */
  private static final class Beans {
    static HotSpotDiagnosticMXBean diagnostics() {
      return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    }

    static String flag(String name) {
      return diagnostics().getVMOption(name).getValue();
    }

    static Optional<Long> wholeHeapCollections() {
      return ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(collector -> WHOLE_HEAP_COLLECTORS.contains(collector.getName()))
          .map(GarbageCollectorMXBean::getCollectionCount)
          .findAny();
    }
  }
}
