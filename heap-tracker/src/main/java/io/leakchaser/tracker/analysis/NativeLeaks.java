package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.analysis.BlockOwners.Unfreed;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.OffHeap;
import io.leakchaser.tracker.verdict.Growth;
import io.leakchaser.tracker.verdict.Survivor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Adds off-heap blocks to the groups of their owners, and judges those that have no owner. */
final class NativeLeaks {
  private static final int MOST_EXAMPLES = 64;
  private static final int MOST_GROUPS = 40;

  /** With fewer blocks for each object than this, it is a leak on the heap that has some blocks. */
  private static final double FEWEST_FOR_EACH = 0.25;

  private final Question question;
  private final List<Suspect> suspects;
  private final Map<Integer, List<Unfreed>> byOwner = new HashMap<>();

  NativeLeaks(Question question, List<Suspect> suspects, List<Unfreed> unfreed) {
    this.question = question;
    this.suspects = suspects;
    for (Unfreed block : unfreed) {
      byOwner.computeIfAbsent(block.owner(), k -> new ArrayList<>()).add(block);
    }
  }

  Group withBlocks(Group group, Stream<Alive> survivors, HeapGraph graph) {
    List<Unfreed> blocks =
        survivors
            .map(Alive::object)
            .distinct()
            .flatMap(object -> byOwner.getOrDefault(object, List.of()).stream())
            .toList();
    if (blocks.isEmpty()) {
      return group;
    }
    // The snapshot counts the owners exactly, where the sample only estimates the blocks.
    boolean oneEach =
        blocks.stream().allMatch(b -> graph.classOf(b.owner()).name().equals(group.className()))
            && blocks.stream().map(Unfreed::owner).distinct().count() == blocks.size()
            && Math.abs(population(blocks) / group.count() - 1) < 0.3;
    OffHeap kept = sum(blocks, oneEach ? group.count() / population(blocks) : 1, group.bytes());
    boolean material =
        kept.bytes() >= group.bytes() || population(blocks) >= FEWEST_FOR_EACH * group.count();
    return material ? group.with(kept, isSampled(blocks)) : group;
  }

  /** One group for each allocating method. Their sizes go into the populations. */
  List<Group> ownerless(IntPredicate pastDeadline, Map<String, Long> populations) {
    Map<String, List<Unfreed>> piles = new LinkedHashMap<>();
    for (Unfreed block : byOwner.getOrDefault(HeapGraph.NONE, List.of())) {
      Suspect suspect = suspects.get(block.number());
      boolean escaped =
          suspect.claim() == Suspect.Claim.CHECKED && pastDeadline.test(block.number());
      String key = (escaped ? Finding.ESCAPE : Finding.LEAK) + " " + suspect.origin();
      piles.computeIfAbsent(key, k -> new ArrayList<>()).add(block);
    }
    List<Group> groups = new ArrayList<>();
    piles.forEach(
        (key, blocks) -> {
          populations.put(key, Math.round(population(blocks)));
          groups.add(group(key, blocks));
        });
    return groups.stream()
        .sorted(
            Comparator.comparing((Group g) -> g.excuse() != null).thenComparing(g -> -g.bytes()))
        .limit(MOST_GROUPS)
        .toList();
  }

  private Group group(String key, List<Unfreed> blocks) {
    boolean escaped = key.startsWith(Finding.ESCAPE);
    Growth growth = growth(key, blocks);
    int stride = 1 + blocks.size() / MOST_EXAMPLES;
    List<Integer> examples =
        Stream.iterate(0, i -> i < blocks.size(), i -> i + stride)
            .map(i -> blocks.get(i).number())
            .toList();
    OffHeap kept = sum(blocks, 1, 0);
    return new Group(
            escaped ? Finding.ESCAPE : Finding.LEAK,
            escaped || growth.isLeak() ? null : growth.verdict().reason(),
            false,
            null,
            List.of(),
            Group.Nature.UNFREED,
            kept.blocks() > 0 ? Block.NAME : Block.HANDLE,
            kept.blocks() + kept.handles(),
            0,
            false,
            List.of(),
            examples,
            examples,
            List.of(),
            growth.isLeak() ? growth.since() : null,
            null)
        .with(kept, isSampled(blocks));
  }

  private Growth growth(String key, List<Unfreed> blocks) {
    List<Survivor> survivors =
        blocks.stream().map(block -> suspects.get(block.number()).asSurvivor()).toList();
    return Growth.of(
        survivors,
        new Growth.Census(question.now(), Math.round(population(blocks))),
        question.typeCounts().stream().mapToLong(Long::longValue).toArray(),
        question.earlier().stream()
            .map(past -> new Growth.Census(past.moment(), past.byHolder().getOrDefault(key, 0L)))
            .toList());
  }

  private OffHeap sum(List<Unfreed> unfreed, double scale, long heapBytes) {
    double blocks = 0;
    double handles = 0;
    double bytes = 0;
    for (Unfreed one : unfreed) {
      double weight = scale * weight(one);
      blocks += one.size() > 0 ? weight : 0;
      handles += one.size() > 0 ? 0 : weight;
      bytes += weight * one.size();
    }
    return new OffHeap(Math.round(blocks), Math.round(handles), Math.round(bytes), heapBytes);
  }

  private boolean isSampled(List<Unfreed> blocks) {
    return blocks.stream().anyMatch(block -> weight(block) > 1);
  }

  private double population(List<Unfreed> blocks) {
    return blocks.stream().mapToDouble(this::weight).sum();
  }

  private double weight(Unfreed block) {
    return suspects.get(block.number()).weight();
  }
}
