package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.live.Asserted;
import io.leakchaser.tracker.live.GrowingArray;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.paths.StableNames;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.OffHeap;
import io.leakchaser.tracker.verdict.Births;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Groups suspects by site, on the word of a whole-heap collection, where there is no snapshot. */
final class SiteGroups {
  private static final int MOST_GROUPS = 20;
  private static final int MOST_EXAMPLES = 64;

  private SiteGroups() {}

  static List<Group> of(Suspects suspects, Heap heap) {
    Map<List<Object>, List<Integer>> bySite = new LinkedHashMap<>();
    for (int number = 0; number < suspects.records().size(); number++) {
      Tracked record = suspects.records().get(number);
      if (record instanceof Asserted ? record.looksOverdue() : !(record instanceof GrowingArray)) {
        Object place = suspects.isBlock(record) ? Origins.of(record.stack()) : record.site().key();
        bySite.computeIfAbsent(List.of(kind(record), place), k -> new ArrayList<>()).add(number);
      }
    }
    return bySite.entrySet().stream()
        .flatMap(site -> group(site.getKey().toString(), site.getValue(), suspects, heap).stream())
        .sorted(
            Comparator.comparing((Group g) -> g.nature() == Group.Nature.JDK_CACHE)
                .thenComparing(g -> -g.size().bytes()))
        .limit(MOST_GROUPS)
        .toList();
  }

  private static String kind(Tracked record) {
    if (record instanceof Asserted) {
      return Finding.ASSERTION;
    }
    return record.isExact() && record.looksOverdue() ? Finding.ESCAPE : Finding.LEAK;
  }

  private static Optional<Group> group(
      String key, List<Integer> numbers, Suspects suspects, Heap heap) {
    List<Tracked> records = numbers.stream().map(suspects.records()::get).toList();
    Tracked last = records.get(records.size() - 1);
    Object object = last.get();
    String kind = kind(last);
    Births births = suspects.births(records);
    if (object == null || (kind.equals(Finding.LEAK) && !births.areSteady())) {
      return Optional.empty();
    }
    boolean block = suspects.isBlock(last);
    boolean oneOffOfTheJdk =
        kind.equals(Finding.ESCAPE)
            && !births.areSteady()
            && suspects.stackOf(last).stream().limit(1).anyMatch(FrameStrings::isJdk);
    long count =
        Math.round(
            records.stream()
                .mapToDouble(record -> suspects.stride(record) * record.weight())
                .sum());
    List<Integer> examples =
        numbers.stream()
            .sorted(Comparator.comparing(n -> !suspects.records().get(n).hasOwnStack()))
            .limit(MOST_EXAMPLES)
            .toList();
    Group group =
        new Group(
            key,
            kind,
            oneOffOfTheJdk
                ? Group.Nature.JDK_CACHE
                : block ? Group.Nature.UNFREED : Group.Nature.PLAIN,
            block ? Block.NAME : StableNames.stable(object.getClass().getTypeName()),
            new Group.Size(count, count, block ? 0 : count * heap.shallowSize(object), true),
            false,
            Group.Place.UNKNOWN,
            births,
            null,
            examples,
            examples,
            List.of(),
            null,
            null);
    return Optional.of(block ? withBlocks(group, records) : group);
  }

  private static Group withBlocks(Group group, List<Tracked> records) {
    double bytes = 0;
    for (Tracked record : records) {
      bytes += record.get() instanceof Block block ? record.weight() * block.size() : 0;
    }
    long count = group.size().count();
    long handles = bytes > 0 ? 0 : count;
    return group.with(new OffHeap(count - handles, handles, Math.round(bytes), 0), true);
  }
}
