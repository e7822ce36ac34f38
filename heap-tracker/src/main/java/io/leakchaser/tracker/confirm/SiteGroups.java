package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.suspect.Suspects;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.track.Tracked;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Groups suspects by site, on the word of a whole-heap collection, where there is no snapshot. */
final class SiteGroups {
  private static final int MOST_GROUPS = 20;

  private SiteGroups() {}

  static List<Violation> of(Suspects suspects, ToLongFunction<Object> sizes) {
    Map<String, List<Integer>> bySite = new LinkedHashMap<>();
    for (int number = 0; number < suspects.records().size(); number++) {
      Tracked record = suspects.records().get(number);
      if (suspects.looksViolated(record)) {
        Object place = record.isBlock() ? Origins.of(record.stack()) : record.site().key();
        bySite
            .computeIfAbsent((record instanceof Asserted) + " " + place, k -> new ArrayList<>())
            .add(number);
      }
    }
    return bySite.entrySet().stream()
        .flatMap(site -> group(site.getKey(), site.getValue(), suspects, sizes).stream())
        .sorted(
            Comparator.comparing((Violation one) -> one.pile().nature() == Pile.Nature.JDK_CACHE)
                .thenComparing(one -> -one.pile().size().bytes()))
        .limit(MOST_GROUPS)
        .toList();
  }

  private static Optional<Violation> group(
      String key, List<Integer> numbers, Suspects suspects, ToLongFunction<Object> sizes) {
    List<Tracked> records = numbers.stream().map(suspects.records()::get).toList();
    Tracked last = records.get(records.size() - 1);
    Object object = last.get();
    if (object == null) {
      return Optional.empty();
    }
    boolean asserted = last instanceof Asserted;
    long count = Math.round(records.stream().mapToDouble(Tracked::weight).sum());
    if (object instanceof Block) {
      return Optional.of(
          Violation.withNoHolder(false, key, Pile.Nature.UNFREED, Block.NAME, count, 0, numbers));
    }
    boolean oneOffOfTheJdk =
        !asserted
            && last.stack().stream().limit(1).anyMatch(FrameStrings::isJdk)
            && records.stream().map(Tracked::owner).distinct().count()
                <= Violation.MOST_OCCASIONS_OF_A_ONE_OFF;
    return Optional.of(
        Violation.withNoHolder(
            asserted,
            key,
            oneOffOfTheJdk ? Pile.Nature.JDK_CACHE : Pile.Nature.PLAIN,
            StableNames.stable(object.getClass().getTypeName()),
            count,
            count * sizes.applyAsLong(object),
            numbers));
  }
}
