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
import io.leakchaser.tracker.verdict.ArrayGrowth;
import io.leakchaser.tracker.verdict.Growth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Groups suspects by site, on the word of a whole-heap collection, where there is no snapshot. */
final class Unexplained {
  private static final int MOST_GROUPS = 20;

  private Unexplained() {}

  static List<Group> groups(Suspects suspects, Heap heap) {
    Map<List<Object>, List<Integer>> bySite = new LinkedHashMap<>();
    for (int number = 0; number < suspects.records().size(); number++) {
      Tracked record = suspects.records().get(number);
      if (!(record instanceof Asserted) || record.looksOverdue()) {
        bySite
            .computeIfAbsent(
                List.of(kind(record), place(record, suspects), record.getClass()),
                k -> new ArrayList<>())
            .add(number);
      }
    }
    return bySite.values().stream()
        .flatMap(numbers -> group(numbers, suspects, heap).stream())
        .sorted(
            Comparator.comparing((Group g) -> g.excuse() != null).thenComparing(g -> -g.bytes()))
        .limit(MOST_GROUPS)
        .toList();
  }

  private static Object place(Tracked record, Suspects suspects) {
    return suspects.isBlock(record) ? Origins.of(record.stack()) : record.site();
  }

  private static Group ofBlocks(Group group, List<Tracked> records) {
    double bytes = 0;
    for (Tracked record : records) {
      bytes += record.get() instanceof Block block ? record.weight() * block.size() : 0;
    }
    long handles = bytes > 0 ? 0 : group.count();
    return group.with(new OffHeap(group.count() - handles, handles, Math.round(bytes), 0), true);
  }

  private static String kind(Tracked record) {
    if (record instanceof Asserted) {
      return Finding.ASSERTION;
    }
    return record.isExact() && record.looksOverdue() ? Finding.ESCAPE : Finding.LEAK;
  }

  private static Optional<Group> group(List<Integer> numbers, Suspects suspects, Heap heap) {
    List<Tracked> records = numbers.stream().map(suspects.records()::get).toList();
    Tracked last = records.get(records.size() - 1);
    Object object = last.get();
    String kind = kind(last);
    Growth growth = suspects.growth(records);
    boolean leak =
        last instanceof GrowingArray array
            ? ArrayGrowth.keepsGrowing(array.steps(), -1, suspects.now())
            : growth.isLeak();
    if (object == null || (kind.equals(Finding.LEAK) && !leak)) {
      return Optional.empty();
    }
    boolean block = suspects.isBlock(last);
    boolean byJdk = suspects.stackOf(last).stream().limit(1).anyMatch(Frames::isJdk);
    long count = Math.round(records.stream().mapToDouble(Tracked::weight).sum());
    List<Integer> examples =
        numbers.stream()
            .sorted(Comparator.comparing(n -> !suspects.records().get(n).hasOwnStack()))
            .limit(64)
            .toList();
    Group group =
        new Group(
            kind,
            kind.equals(Finding.ESCAPE) && byJdk && !leak
                ? "the JDK made it, and without a snapshot it cannot be told from a one-off cache"
                : null,
            false,
            null,
            List.of(),
            block
                ? Group.Nature.UNFREED
                : last instanceof GrowingArray ? Group.Nature.ARRAY : Group.Nature.PLAIN,
            block ? Block.NAME : StableNames.stable(object.getClass().getTypeName()),
            count,
            block ? 0 : count * heap.shallowSize(object),
            true,
            List.of(),
            examples,
            examples,
            List.of(),
            kind.equals(Finding.LEAK) ? growth.since() : null,
            null);
    return Optional.of(block ? ofBlocks(group, records) : group);
  }
}
