package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.StableNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/**
 * Where the JDK alone holds objects, the holder is the field that grows: not the static that leads
 * to a class loader, but the loader's field for the map that fills up.
 */
final class JdkFields {
  /** The JDK's own structures are small until a collection is reached. */
  private static final int MOST_PLAIN_OBJECTS = 1_000;

  private final SearchedDump heap;
  private final List<Holding> fields = new ArrayList<>();

  /** For each object below one of the fields, its position in the list plus one. */
  private final IntTable positions;

  JdkFields(SearchedDump heap, Collection<Holding> holdings) {
    this.heap = heap;
    positions = heap.newTable();
    holdings.stream()
        .filter(JdkFields::isVague)
        .mapToInt(Holding::target)
        .distinct()
        .forEach(this::findFields);
    for (int rank = 1; rank <= heap.lastRank(); rank++) {
      if (positions.get(rank) == 0) {
        positions.set(rank, positions.get(heap.parentOf(rank)));
      }
    }
  }

  private static boolean isVague(Holding holding) {
    return holding.inJdk()
        && holding.link() == null
        && holding.form() != Holding.Form.THREAD_LOCAL
        && !holding.holder().toLowerCase(Locale.ROOT).endsWith("threadlocals");
  }

  private void findFields(int top) {
    Deque<Integer> open = new ArrayDeque<>(isPlain(top) ? List.of(top) : List.of());
    for (int left = MOST_PLAIN_OBJECTS; left > 0 && !open.isEmpty(); left--) {
      int owner = open.remove();
      heap.dump.forEachReference(
          owner,
          (field, target) -> {
            if (heap.tree.parent(target) != owner || heap.tree.edge(target) != field) {
              return;
            }
            if (isPlain(target)) {
              open.add(target);
            } else if (field >= 0
                && isContainer(target)
                && heap.roles.isJdk(heap.dump.field(field).declarer())) {
              String name = StableNames.of(heap.dump.field(field));
              fields.add(new Holding(name, owner, target, null, Holding.Form.FIELD, true));
              positions.set(heap.tree.rank(target), fields.size());
            }
          });
    }
  }

  private boolean isContainer(int object) {
    HeapClass type = heap.dump.classOf(object);
    return type.isObjectArray() || heap.collections.contains(type.name());
  }

  private boolean isPlain(int object) {
    return heap.roles.isJdk(heap.dump.classOf(object))
        && !isContainer(object)
        && !heap.roles.isPlumbing(object);
  }

  /** The holding of an object to which the general rule gave this one. */
  Holding of(int object, Holding general) {
    int position = isVague(general) ? positions.get(heap.tree.rank(object)) : 0;
    Holding field = position == 0 ? general : fields.get(position - 1);
    return heap.tree.rank(field.target()) > heap.tree.rank(general.target()) ? field : general;
  }
}
