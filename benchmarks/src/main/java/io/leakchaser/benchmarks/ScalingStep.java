package io.leakchaser.benchmarks;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;
import org.netbeans.lib.profiler.heap.Instance;

/** One JVM of {@link Scaling}: it writes the dump of a leak, or reads one with NetBeans. */
public final class ScalingStep {
  private ScalingStep() {}

  public static void main(String[] arguments) throws IOException {
    Path dump = Path.of(arguments[1]);
    if (arguments[0].equals("write")) {
      write(dump, ScalingShape.valueOf(arguments[2]), Integer.parseInt(arguments[3]));
    } else {
      analyseWithNetBeans(dump);
    }
  }

  private static void write(Path dump, ScalingShape shape, int objects) throws IOException {
    shape.fill(objects);
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpHeap(dump.toString(), true);
  }

  /** The objects that retain most, and their paths. It names no holder. */
  private static void analyseWithNetBeans(Path file) throws IOException {
    Heap heap = HeapFactory.createHeap(file.toFile());
    for (Object biggest : heap.getBiggestObjectsByRetainedSize(10)) {
      Instance at = (Instance) biggest;
      while (at != null && !at.isGCRoot()) {
        at = at.getNearestGCRootPointer();
      }
    }
  }
}
