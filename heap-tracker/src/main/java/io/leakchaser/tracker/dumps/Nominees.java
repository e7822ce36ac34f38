package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.paths.Holding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the holders worth measuring, by giving an even sample of the heap's bytes to the holder
 * rule. The agent samples by bytes too, so both name the same field.
 */
final class Nominees {
  private static final int SAMPLES = 50_000;

  /** A holder needs this many samples, which makes 500 of them the most there can be. */
  private static final int FEWEST_SAMPLES = 100;

  /** No holder with less than this share of a crowd's memory is told apart from the crowd. */
  private static final double STANDS_OUT = 0.1;

  private static final long MOST_ARCHIVED_BYTES = 2 << 20;

  private record Sample(int object, long weight) {}

  private final SearchedDump heap;
  private final List<HolderPile> crowds;

  /** How many samples each has, the most first. */
  private final Map<Holding, Long> weights = new LinkedHashMap<>();

  Nominees(SearchedDump heap, List<HolderPile> crowds) {
    this.heap = heap;
    this.crowds = crowds;
    long stretch = 1 + heap.bytes() / SAMPLES;
    List<Sample> samples = sample(stretch);
    BitSet inCrowd = below(crowds.stream().flatMap(crowd -> crowd.holdings.stream()));
    long crowded =
        samples.stream().filter(s -> inCrowd.get(s.object())).mapToLong(Sample::weight).sum();
    Map<Holding, Long> sums = new LinkedHashMap<>();
    heap.holders
        .of(samples, Sample::object)
        .forEach(
            (holding, some) -> sums.put(holding, some.stream().mapToLong(Sample::weight).sum()));
    sums.entrySet().stream()
        .filter(entry -> isHolder(entry.getKey(), entry.getValue() * stretch))
        .filter(e -> !inCrowd.get(e.getKey().target()) || e.getValue() >= STANDS_OUT * crowded)
        .sorted(Map.Entry.<Holding, Long>comparingByValue().reversed())
        .forEachOrdered(entry -> weights.put(entry.getKey(), entry.getValue()));
  }

  /** One object at a random place in each stretch, as a fixed place could keep step with a list. */
  private List<Sample> sample(long stretch) {
    SplittableRandom random = new SplittableRandom(0);
    List<Sample> samples = new ArrayList<>();
    long taken = 0;
    long next = 0;
    long end = 0;
    for (int rank = 1; rank <= heap.lastRank(); rank++) {
      end += heap.bytesAt(rank);
      long before = taken;
      while (next < end) {
        next = ++taken * stretch + random.nextLong(stretch);
      }
      if (taken > before) {
        samples.add(new Sample(heap.objectAt(rank), taken - before));
      }
    }
    return samples;
  }

  /** A loaded class or a running thread is none, unless it is one of a crowd. */
  private boolean isHolder(Holding holding, long bytes) {
    if (holding.form() != Holding.Form.ROOT) {
      return holding.form() != Holding.Form.THREAD;
    }
    // HotSpot keeps the objects from its class-data archive in one array, as a JNI global.
    Root root = heap.tree.root(holding.target());
    boolean archive =
        root != null
            && root.kind() == Root.Kind.JNI_GLOBAL
            && heap.dump.classOf(holding.target()).name().equals("java.lang.Object[]")
            && bytes < MOST_ARCHIVED_BYTES;
    return !archive && heap.dump.asClass(holding.target()) == null;
  }

  /**
   * The crowds, and the holders with enough samples. A path that few samples took has its anchor
   * inside one member, so a small holding inside a large one is left to that.
   */
  List<HolderPile> largest() {
    Predicate<Holding> large = holding -> weights.getOrDefault(holding, 0L) >= FEWEST_SAMPLES;
    BitSet inLarge = below(weights.keySet().stream().filter(large));
    Map<String, Long> sums = new HashMap<>();
    weights.forEach(
        (holding, weight) -> {
          if (large.test(holding) || !inLarge.get(holding.target())) {
            sums.merge(holding.holder(), weight, Long::sum);
          }
        });
    return piles(holder -> sums.getOrDefault(holder, 0L) >= FEWEST_SAMPLES);
  }

  /** The crowds, and these holders however small. */
  List<HolderPile> piles(Predicate<String> holders) {
    Map<String, HolderPile> piles = new LinkedHashMap<>();
    crowds.forEach(crowd -> piles.put(crowd.key, crowd));
    for (Holding holding : weights.keySet()) {
      if (holders.test(holding.holder())) {
        piles.computeIfAbsent(holding.holder(), HolderPile::new).holdings.add(holding);
      }
    }
    return List.copyOf(piles.values());
  }

  private BitSet below(Stream<Holding> holdings) {
    BitSet objects = new BitSet();
    holdings.forEach(holding -> objects.set(holding.target()));
    heap.tree.addDescendants(objects);
    return objects;
  }
}
