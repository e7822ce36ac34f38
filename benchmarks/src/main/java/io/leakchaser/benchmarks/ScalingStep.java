package io.leakchaser.benchmarks;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;
import org.netbeans.lib.profiler.heap.Instance;

/** One JVM of {@link Scaling}: it writes the dump of a leak, or reads one with NetBeans. */
public final class ScalingStep {
  static final String HOLDER = ScalingStep.class.getName() + ".SESSIONS";

  private static final int OBJECTS_FOR_EACH_ENTRY = 5;
  private static final int PRODUCTS = 10_000;
  private static final Map<Long, Session> SESSIONS = new HashMap<>();
  private static final List<Product> CATALOGUE = new ArrayList<>();

  private record Product(int number) {}

  /** The shared products keep the heap from being a mere tree, which needs no dominator search. */
  private record Session(List<Product> basket) {}

  private ScalingStep() {}

  public static void main(String[] arguments) throws IOException {
    Path dump = Path.of(arguments[1]);
    if (arguments[0].equals("write")) {
      write(dump, Integer.parseInt(arguments[2]) / OBJECTS_FOR_EACH_ENTRY);
    } else {
      analyseWithNetBeans(dump);
    }
  }

  private static void write(Path dump, int entries) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < PRODUCTS; i++) {
      CATALOGUE.add(new Product(i));
    }
    for (int i = 0; i < entries; i++) {
      List<Product> basket = new ArrayList<>(List.of(CATALOGUE.get(random.nextInt(PRODUCTS))));
      SESSIONS.put(random.nextLong(), new Session(basket));
    }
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
