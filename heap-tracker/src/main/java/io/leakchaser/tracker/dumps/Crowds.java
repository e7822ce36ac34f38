package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.paths.Holding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Running threads and generated classes by their kind. They have no field to blame. */
final class Crowds {
  private static final int MANY_THREADS = 100;
  private static final int MANY_CLASSES = 100;
  private static final int MANY_MORE_THREADS = 10;
  private static final double MARKEDLY_MORE = 1.2;
  private static final Pattern SERIAL_NUMBER = Pattern.compile("\\p{XDigit}*\\d\\p{XDigit}*");

  /** Objects of one kind. The threads of a bounded pool all count as one. */
  private static final class Crowd {
    final List<Integer> objects = new ArrayList<>();
    final Set<Integer> counted = new HashSet<>();
  }

  private final Map<String, Crowd> threads = new TreeMap<>();
  private final Map<String, Crowd> classes = new TreeMap<>();

  Crowds(SearchedDump heap) {
    HeapGraph graph = heap.dump;
    for (Root root : graph.roots()) {
      if (root.kind() == Root.Kind.THREAD && heap.tree.isRunningThread(root.object())) {
        int thread = root.object();
        String kind =
            heap.nameOf(graph.classOf(thread)) + " " + DumpedJvm.threadName(graph, thread);
        Crowd crowd = threads.computeIfAbsent(withoutNumbers(kind), absent -> new Crowd());
        int pool = boundedPool(heap, thread);
        crowd.objects.add(thread);
        crowd.counted.add(pool == HeapGraph.NONE ? thread : pool);
      }
    }
    Map<List<Object>, Crowd> byLoader = new LinkedHashMap<>();
    for (HeapClass type : graph.classes()) {
      // The JDK makes and unloads the classes of method handles as it needs them.
      if (heap.tree.isAlive(type.object()) && !type.name().startsWith("java.lang.invoke.")) {
        String kind = withoutNumbers(heap.nameOf(type));
        Crowd crowd = byLoader.computeIfAbsent(List.of(kind, type.loader()), absent -> new Crowd());
        crowd.objects.add(type.object());
        crowd.counted.add(type.object());
        classes.merge(kind, crowd, (a, b) -> a.objects.size() >= b.objects.size() ? a : b);
      }
    }
  }

  private static String withoutNumbers(String name) {
    return SERIAL_NUMBER.matcher(name).replaceAll("");
  }

  private static int boundedPool(SearchedDump heap, int thread) {
    HeapGraph graph = heap.dump;
    if (graph.classOf(thread).isOrExtends("java.util.concurrent.ForkJoinWorkerThread")) {
      return graph.reference(thread, "pool");
    }
    int pool = heap.bounds.poolOf(thread);
    // A scheduler states no maximum, but never has more than its core threads.
    boolean scheduler =
        pool != HeapGraph.NONE
            && graph.classOf(pool).isOrExtends("java.util.concurrent.ScheduledThreadPoolExecutor");
    return scheduler || heap.bounds.ofThreads(thread, thread) != null ? pool : HeapGraph.NONE;
  }

  /** The kinds that are many. */
  Set<String> many() {
    Set<String> kinds = grown(threads, Map.of(), MANY_THREADS);
    kinds.addAll(grown(classes, Map.of(), MANY_CLASSES));
    return kinds;
  }

  /** The kinds that are markedly more than in an earlier dump. */
  Set<String> moreThan(Crowds earlier) {
    Set<String> kinds = grown(threads, earlier.threads, MANY_MORE_THREADS);
    kinds.addAll(grown(classes, earlier.classes, MANY_CLASSES));
    return kinds;
  }

  private static Set<String> grown(Map<String, Crowd> now, Map<String, Crowd> earlier, int least) {
    Set<String> kinds = new HashSet<>();
    now.forEach(
        (kind, crowd) -> {
          int before = earlier.getOrDefault(kind, new Crowd()).counted.size();
          if (crowd.counted.size() >= Math.max(before + least, MARKEDLY_MORE * before)) {
            kinds.add(kind);
          }
        });
    return kinds;
  }

  /** One pile for each of these kinds of thread, and one for all of these kinds of class. */
  List<HolderPile> piles(Set<String> kinds) {
    Map<String, HolderPile> piles = new LinkedHashMap<>();
    threads.forEach(
        (kind, crowd) -> {
          if (kinds.contains(kind)) {
            add(
                crowd,
                Holding.THREADS,
                Holding.Form.THREAD,
                piles.computeIfAbsent(kind, HolderPile::new));
          }
        });
    classes.forEach(
        (kind, crowd) -> {
          if (kinds.contains(kind)) {
            HolderPile pile = piles.computeIfAbsent(Holding.CLASSES, HolderPile::new);
            add(crowd, Holding.CLASSES, Holding.Form.CLASSES, pile);
          }
        });
    return List.copyOf(piles.values());
  }

  private static void add(Crowd crowd, String holder, Holding.Form form, HolderPile pile) {
    for (int object : crowd.objects) {
      pile.holdings.add(new Holding(holder, HeapGraph.NONE, object, null, form, false));
    }
  }
}
