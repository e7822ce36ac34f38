package io.leakchaser.benchmarks;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.leakchaser.tracker.analysis.Analysis;
import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.analysis.Marker;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.analysis.Suspect;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.verdict.Moment;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;
import org.netbeans.lib.profiler.heap.Instance;

/** One JVM of {@link Scaling}: it writes the dump of a leak, or reads one. */
public final class ScalingStep {
  private static final int SUSPECTS = 10_000;
  private static final int OBJECTS_FOR_EACH_ENTRY = 4;
  private static final Map<Long, Session> SESSIONS = new HashMap<>();

  private record Session(List<Object> basket) {}

  private ScalingStep() {}

  public static void main(String[] arguments) throws IOException {
    Path dump = Path.of(arguments[1]);
    switch (arguments[0]) {
      case "write" -> write(dump, Integer.parseInt(arguments[2]) / OBJECTS_FOR_EACH_ENTRY);
      case "ours" -> analyse(dump);
      default -> findPathsWithNetBeans(dump);
    }
  }

  private static void write(Path dump, int entries) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    Reference<?>[] suspects = new Reference<?>[SUSPECTS];
    for (int i = 0; i < entries; i++) {
      Session session = new Session(new ArrayList<>());
      SESSIONS.put(random.nextLong(), session);
      if (i % (entries / SUSPECTS) == 0) {
        suspects[i / (entries / SUSPECTS)] = new WeakReference<>(session);
      }
    }
    Marker marker = new Marker(1, suspects, new Reference<?>[SUSPECTS]);
    try {
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpHeap(dump.toString(), true);
    } finally {
      Reference.reachabilityFence(marker);
    }
  }

  private static void analyse(Path file) throws IOException {
    List<Suspect> suspects =
        IntStream.range(0, SUSPECTS)
            .mapToObj(
                i ->
                    new Suspect(
                        Suspect.Claim.INFERRED,
                        new Moment(i, i, i),
                        0,
                        i,
                        1,
                        1,
                        0,
                        i,
                        1,
                        0,
                        false,
                        false,
                        List.of()))
            .toList();
    Question question =
        new Question(
            1,
            new Moment(SUSPECTS, SUSPECTS, SUSPECTS),
            List.of((long) SUSPECTS),
            Set.of(HashMap.class.getName(), ArrayList.class.getName()),
            new Layout(12, 4),
            List.of(),
            false);
    try (HeapDump dump = HeapDump.open(file, file.resolveSibling("."))) {
      Group leak = Analysis.of(dump, question, suspects, progress -> {}).groups().get(0);
      if (leak.excuse() != null || !String.valueOf(leak.holder()).endsWith(".SESSIONS")) {
        throw new IllegalStateException("The wrong answer: " + leak);
      }
    }
  }

  /** Less than our analysis does: one path, with no holder and no retained size. */
  private static void findPathsWithNetBeans(Path file) throws IOException {
    Heap heap = HeapFactory.createHeap(file.toFile());
    Instance at =
        (Instance) heap.getJavaClassByName(Session.class.getName()).getInstancesIterator().next();
    while (!at.isGCRoot()) {
      at = at.getNearestGCRootPointer();
    }
  }
}
