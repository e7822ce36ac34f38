package io.leakchaser.tracker.explain;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.regions.Owner;
import io.leakchaser.tracker.regions.TransactionType;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.track.Tracked;
import io.leakchaser.tracker.verdict.Evidence;
import java.lang.ref.Reference;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from the tracked objects in a pile where its members were made, and by whom. */
public final class Samples {
  private static final int MOST_MEMBERS = 64;
  private static final double NEARLY_ALL = 0.8;

  /** With fewer blocks for each object than this, it is a leak on the heap that has some blocks. */
  private static final double FEWEST_BLOCKS_FOR_EACH = 0.25;

  private final List<Tracked> records;
  private final Predicate<Tracked> isJudged;

  /**
   * @param records in the order by which piles mark them. An off-heap block stands where its owner
   *     lies, and may come more than once.
   * @param isJudged whether a record is of the work that the check is about
   */
  public Samples(List<Tracked> records, Predicate<Tracked> isJudged) {
    this.records = records;
    this.isJudged = isJudged;
  }

  public Sighting explain(Evidence.Claim claim, Pile pile) {
    List<Tracked> members = resolve(pile.marked().members());
    List<Tracked> parts = resolve(pile.marked().parts());
    boolean isArray = pile.nature() == Pile.Nature.ARRAY;
    boolean isCrowd = pile.nature() == Pile.Nature.CLASSES || pile.nature() == Pile.Nature.THREADS;
    List<Tracked> telling = newerHalf(isArray || isCrowd ? members : concat(members, parts));
    Sighting.Blocks blocks = blocksOf(pile);
    List<Tracked> examples = members.stream().filter(isJudged).toList();
    Tracked example =
        best(newerHalf(examples))
            .or(() -> best(examples))
            .or(() -> best(telling.stream().filter(isJudged).toList()))
            .or(() -> best(telling))
            .or(() -> ofItsClass(pile))
            .or(() -> best(newerHalf(resolve(pile.marked().containers()))))
            .orElse(null);
    return new Sighting(
        claim,
        pile,
        example == null ? List.of() : Origins.trim(example.stack()),
        transactionOf(telling.isEmpty() && example != null ? List.of(example) : telling),
        makersOf(telling),
        examples.stream()
            .filter(one -> !one.isBlock())
            .limit(MOST_MEMBERS)
            .<Reference<?>>map(one -> one)
            .toList(),
        example instanceof Asserted assertion ? assertion : null,
        blocks,
        null);
  }

  /** Oldest first. */
  private List<Tracked> resolve(List<Integer> marks) {
    return marks.stream()
        .map(records::get)
        .distinct()
        .sorted(Comparator.comparingLong(Tracked::nanos))
        .toList();
  }

  private static List<Tracked> concat(List<Tracked> some, List<Tracked> more) {
    return Stream.concat(some.stream(), more.stream())
        .sorted(Comparator.comparingLong(Tracked::nanos))
        .toList();
  }

  /** The older ones may be what the holder had before it began to grow. */
  private static List<Tracked> newerHalf(List<Tracked> oldestFirst) {
    return oldestFirst.subList(oldestFirst.size() / 2, oldestFirst.size());
  }

  /**
   * A walk that copies a part of a pile may meet none of its samples. The JDK's classes say too
   * little.
   */
  private Optional<Tracked> ofItsClass(Pile pile) {
    List<Tracked> alike =
        !pile.size().estimated()
                || FrameStrings.isJdk(pile.className())
                || pile.className().endsWith("[]")
            ? List.of()
            : records.stream()
                .filter(isJudged)
                .filter(
                    one ->
                        Optional.ofNullable(one.get())
                            .map(object -> StableNames.stable(object.getClass().getName()))
                            .filter(pile.className()::equals)
                            .isPresent())
                .toList();
    return alike.stream().map(Tracked::site).distinct().count() == 1
        ? best(alike)
        : Optional.empty();
  }

  /** One with the commonest stack. Its site alone will do if that is the application's line. */
  private static Optional<Tracked> best(List<Tracked> some) {
    return commonest(some, Tracked::hasOwnStack)
        .or(
            () ->
                commonest(
                    some,
                    one -> one.stack().stream().anyMatch(frame -> !FrameStrings.isJdk(frame))))
        .or(() -> some.stream().filter(Tracked::isExact).findFirst());
  }

  private static Optional<Tracked> commonest(List<Tracked> some, Predicate<Tracked> wanted) {
    return some.stream()
        .filter(wanted)
        .collect(Collectors.groupingBy(Tracked::stack, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .max(Comparator.comparingInt(List::size))
        .map(alike -> alike.get(0));
  }

  private static @Nullable TransactionType transactionOf(List<Tracked> some) {
    return some.stream()
        .map(Tracked::owner)
        .filter(Objects::nonNull)
        .collect(Collectors.groupingBy(Owner::type, LinkedHashMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private Evidence.Makers makersOf(List<Tracked> some) {
    if (some.isEmpty()) {
      return Evidence.Makers.UNKNOWN;
    } else if (some.stream().filter(Tracked::isShared).count() >= NEARLY_ALL * some.size()) {
      return Evidence.Makers.SHARE;
    }
    return some.stream().anyMatch(isJudged) ? Evidence.Makers.JUDGED : Evidence.Makers.OTHERS;
  }

  private Sighting.Blocks blocksOf(Pile pile) {
    double blocks = 0;
    double handles = 0;
    double bytes = 0;
    int tracked = 0;
    for (Tracked record : resolve(pile.marked().all())) {
      if (record.isBlock() && record.get() instanceof Block block) {
        tracked++;
        blocks += block.size() > 0 ? record.weight() : 0;
        handles += block.size() > 0 ? 0 : record.weight();
        bytes += (double) record.weight() * block.size();
      }
    }
    double all = blocks + handles;
    if (bytes < pile.size().bytes() && all < FEWEST_BLOCKS_FOR_EACH * pile.count()) {
      return Sighting.Blocks.NONE;
    }
    // The graph counts the owners exactly, where the sample only estimates their blocks.
    boolean oneEach = pile.size().estimated() || Math.abs(all / pile.count() - 1) < 0.3;
    double scale = oneEach && all > 0 ? pile.count() / all : 1;
    return new Sighting.Blocks(
        Math.round(scale * blocks),
        Math.round(scale * handles),
        Math.round(scale * bytes),
        all > tracked);
  }
}
