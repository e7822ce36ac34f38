package io.leakchaser.tracker.views;

import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.report.Views.Branch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Some nodes of one name, in a tree of such groups. The tree grows where it has most bytes and only
 * up to a given size, so that no heap makes it too large for a page.
 */
final class Grouping {
  private static final int MOST_BRANCHES = 15;
  private static final int DEEPEST = 20;
  private static final Comparator<Grouping> LARGEST_FIRST =
      Comparator.comparingLong((Grouping group) -> -group.bytes).thenComparing(group -> group.name);

  final String name;

  /** Links each node to the next in its group, as a group can have too many for the heap. */
  private final IntTable next;

  private final int depth;
  private final Map<String, Grouping> parts = new HashMap<>();
  private final List<Grouping> branches = new ArrayList<>();
  private int first;
  private long count;
  private long bytes;
  private @Nullable String field;

  Grouping(String name, IntTable next) {
    this(name, next, 0);
  }

  private Grouping(String name, IntTable next, int depth) {
    this.name = name;
    this.next = next;
    this.depth = depth;
  }

  Grouping part(String partName) {
    Grouping part = parts.get(partName);
    if (part == null) {
      part = new Grouping(partName, next, depth + 1);
      parts.put(partName, part);
    }
    return part;
  }

  /** A node is in one group at a time. */
  void add(int node, long moreBytes) {
    next.set(node, first);
    first = node;
    count++;
    bytes += moreBytes;
  }

  /** To be called before the node is added. */
  Grouping from(@Nullable String itsField) {
    field = count == 0 || (field != null && field.equals(itsField)) ? itsField : null;
    return this;
  }

  /** Splits so many groups, this one first, by giving each of their nodes to the rule. */
  List<Branch> grow(int splits, ObjIntConsumer<Grouping> rule) {
    Queue<Grouping> open = new PriorityQueue<>(LARGEST_FIRST);
    open.add(this);
    for (int left = splits; left > 0 && !open.isEmpty(); left--) {
      Grouping group = open.remove();
      group.split(rule);
      open.addAll(group.depth + 1 < DEEPEST ? group.branches : List.of());
    }
    return toBranch().branches();
  }

  private void split(ObjIntConsumer<Grouping> rule) {
    while (first != 0) {
      int node = first;
      first = next.get(node);
      rule.accept(this, node);
    }
    List<Grouping> all = parts.values().stream().sorted(LARGEST_FIRST).toList();
    int shown = all.size() > MOST_BRANCHES + 1 ? MOST_BRANCHES : all.size();
    branches.addAll(all.subList(0, shown));
    if (shown < all.size()) {
      Grouping rest = part(String.format(Locale.ROOT, "... %,d more", all.size() - shown));
      for (Grouping part : all.subList(shown, all.size())) {
        rest.count += part.count;
        rest.bytes += part.bytes;
      }
      branches.add(rest);
    }
    parts.clear();
  }

  private Branch toBranch() {
    return new Branch(
        name, field, count, bytes, branches.stream().map(Grouping::toBranch).toList());
  }
}
