package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.analysis.BlockOwners.Unfreed;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.OffHeap;
import io.leakchaser.tracker.verdict.Births;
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
            && Math.abs(population(blocks) / group.size().count() - 1) < 0.3;
    OffHeap kept =
        sum(blocks, oneEach ? group.size().count() / population(blocks) : 1, group.size().bytes());
    boolean material =
        kept.bytes() >= group.size().bytes()
            || population(blocks) >= FEWEST_FOR_EACH * group.size().count();
    return material ? group.with(kept, isSampled(blocks)) : group;
  }

  /** One group for each allocating method. */
  List<Group> ownerless(IntPredicate pastDeadline) {
    Map<String, List<Unfreed>> piles = new LinkedHashMap<>();
    for (Unfreed block : byOwner.getOrDefault(HeapGraph.NONE, List.of())) {
      Suspect suspect = suspects.get(block.number());
      boolean escaped =
          suspect.claim() == Suspect.Claim.CHECKED && pastDeadline.test(block.number());
      String key = (escaped ? Finding.ESCAPE : Finding.LEAK) + " " + suspect.origin();
      if (question.subject() != (escaped ? Question.Subject.GROWTH : Question.Subject.VIOLATIONS)) {
        piles.computeIfAbsent(key, k -> new ArrayList<>()).add(block);
      }
    }
    return piles.entrySet().stream()
        .map(pile -> group(pile.getKey(), pile.getValue()))
        .sorted(
            Comparator.comparing((Group g) -> g.isGrowth() && !g.births().areSteady())
                .thenComparing(g -> -g.size().bytes()))
        .limit(MOST_GROUPS)
        .toList();
  }

  private Group group(String key, List<Unfreed> blocks) {
    int stride = 1 + blocks.size() / MOST_EXAMPLES;
    List<Integer> examples =
        Stream.iterate(0, i -> i < blocks.size(), i -> i + stride)
            .map(i -> blocks.get(i).number())
            .toList();
    List<Survivor> survivors =
        blocks.stream().map(block -> suspects.get(block.number()).asSurvivor()).toList();
    OffHeap kept = sum(blocks, 1, 0);
    long count = kept.blocks() + kept.handles();
    return new Group(
            key,
            key.startsWith(Finding.ESCAPE) ? Finding.ESCAPE : Finding.LEAK,
            Group.Nature.UNFREED,
            kept.blocks() > 0 ? Block.NAME : Block.HANDLE,
            new Group.Size(count, count, 0, false),
            false,
            Group.Place.UNKNOWN,
            Births.of(survivors, question.progress()),
            null,
            examples,
            examples,
            List.of(),
            null,
            null)
        .with(kept, isSampled(blocks));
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
