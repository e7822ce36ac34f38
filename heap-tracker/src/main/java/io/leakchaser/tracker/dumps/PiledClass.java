package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What a holder piles up.
 *
 * @param count how many there are
 * @param before what {@code now} was in the earlier dump
 * @param now the count or, where arrays grow longer instead, their elements in use
 */
record PiledClass(
    String className, int example, long count, boolean arrays, long before, long now) {
  private static final int SHORTEST_CHAIN = 8;
  private static final double MOSTLY = 0.6;
  private static final double NEGLIGIBLE = 0.05;

  // What a reader would rather be told: the application's classes, and values before their keys.
  private static final double OWN_CLASS = 8;
  private static final double KEY = 0.2;
  private static final double PLUMBING = 0.05;

  /** One class at one level of a pile, in each dump. Classes compete by their lead on the base. */
  private record Change(String name, Tally base, Tally before, Tally now) {
    static Change of(String name, boolean byGrowth) {
      Tally before = new Tally();
      return new Change(name, byGrowth ? before : new Tally(), before, new Tally());
    }

    long bytes() {
      return now.bytes - base.bytes;
    }

    /** Whether their number, and not their size, explains at least half of the growth. */
    boolean areMore() {
      return now.count > base.count
          && (double) now.count * base.bytes >= base.count * ((now.bytes + base.bytes) / 2.0);
    }

    PiledClass counted() {
      return new PiledClass(name, now.first, now.count, false, before.count, now.count);
    }

    PiledClass measured(long count) {
      return new PiledClass(name, now.largest, count, true, before.elements, now.elements);
    }
  }

  /** What fills a pile. */
  static PiledClass of(SearchedDump heap, HolderPile pile) {
    return of(heap, pile, heap, new HolderPile(pile.key), false);
  }

  /** What a pile has gained most of or, if not {@code byGrowth}, what fills it. */
  static PiledClass of(
      SearchedDump heap,
      HolderPile pile,
      SearchedDump earlierHeap,
      HolderPile earlier,
      boolean byGrowth) {
    if (pile.isCrowd()) {
      int first = pile.holding().target();
      int count = pile.holdings.size();
      String name = heap.nameOf(heap.dump.classOf(first));
      return new PiledClass(name, first, count, false, earlier.holdings.size(), count);
    }
    long gained = pile.bytes - (byGrowth ? earlier.bytes : 0);
    Map<String, Change> all =
        changes(heap, pile.contents.all, earlierHeap, earlier.contents.all, byGrowth);
    for (Map.Entry<HeapClass, Tally> links : pile.contents.trunk.entrySet()) {
      Tally tally = links.getValue();
      if (tally.count >= SHORTEST_CHAIN && !heap.roles.isPlumbing(tally.first)) {
        return Objects.requireNonNull(all.get(heap.nameOf(links.getKey()))).counted();
      }
    }
    for (Change change : all.values()) {
      long longer = change.now().largestBytes - change.base().largestBytes;
      if (change.name().endsWith("[]") && longer > MOSTLY * gained) {
        return change.measured(1);
      }
    }
    Comparator<Change> byInterest = Comparator.comparingDouble(change -> interest(heap, change));
    Optional<Change> outermost =
        changes(heap, pile.contents.members, earlierHeap, earlier.contents.members, byGrowth)
            .values()
            .stream()
            .filter(change -> change.areMore() && change.bytes() > NEGLIGIBLE * gained)
            .max(byInterest);
    if (outermost.isPresent()) {
      return outermost.get().counted();
    }
    Change most =
        all.values().stream()
            .filter(change -> change.now().count > change.base().count || change.now().elements > 0)
            .max(byInterest)
            .orElseGet(() -> Collections.max(all.values(), byInterest));
    return most.areMore() || most.now().elements == 0
        ? most.counted()
        : most.measured(most.now().count);
  }

  private static double interest(SearchedDump heap, Change change) {
    int object = change.now().first;
    int edge = heap.tree.edge(object);
    return change.bytes()
        * (heap.roles.isJdk(heap.dump.classOf(object)) ? 1 : OWN_CLASS)
        * (edge >= 0 && heap.dump.field(edge).name().equals("key") ? KEY : 1)
        * (heap.roles.isPlumbing(object) ? PLUMBING : 1);
  }

  /** By name, as each of many loaders may have defined the same class. */
  private static Map<String, Change> changes(
      SearchedDump heap,
      Map<HeapClass, Tally> now,
      SearchedDump earlierHeap,
      Map<HeapClass, Tally> before,
      boolean byGrowth) {
    Map<String, Change> changes = new LinkedHashMap<>();
    now.forEach(
        (type, tally) ->
            changes
                .computeIfAbsent(heap.nameOf(type), n -> Change.of(n, byGrowth))
                .now()
                .add(tally));
    before.forEach(
        (type, tally) -> {
          Change change = changes.get(earlierHeap.nameOf(type));
          if (change != null) {
            change.before().add(tally);
          }
        });
    return changes;
  }
}
