package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which pile each object belongs to, and from that what each pile retains. */
final class PileMembership {
  private static final int MEMBER = 1;
  private static final int IN_MEMBER = 2;
  private static final int SHARED = 4;
  private static final int FLAG_BITS = 3;
  private static final int BATCH = 128;

  /** The measurements of one pile. */
  static final class Tally {
    final Pile pile;
    final Members members;
    final Map<Integer, long[]> membersByEdge = new HashMap<>();
    long bytes;
    boolean keepsApplication;
    long loaders;
    final BitSet memberObjects = new BitSet();

    /** The pile that this one has been merged into, or this one. */
    Tally head = this;

    Tally(Pile pile, Members members) {
      this.pile = pile;
      this.members = members;
    }

    /** A map of strings to strings has as many members as keys, not twice as many. */
    long memberCount() {
      return members.chain()
          ? memberObjects.cardinality()
          : membersByEdge.values().stream().mapToLong(count -> count[0]).max().orElse(0);
    }
  }

  /** Receives the references from one pile's objects to another's. */
  interface Crossings {
    void add(Tally from, Tally to, int target, boolean weak);
  }

  private final PathTree tree;
  private final HeapGraph graph;
  private final Roles roles;
  private final Layout layout;

  /** By position in the tree, so that labelling reads and writes them straight through. */
  private final IntTable labels;

  private final BitSet aboveTops = new BitSet();
  private final List<Tally> tallies = new ArrayList<>();

  /** The objects that the survey found to refer into a pile that is not theirs. */
  private final BitSet intruders = new BitSet();

  PileMembership(List<Pile> piles, PathTree tree, Roles roles, Layout layout) {
    this.tree = tree;
    this.roles = roles;
    this.layout = layout;
    graph = tree.graph();
    labels = graph.newTable();
    for (Pile pile : piles) {
      tallies.add(new Tally(pile, Members.of(pile, tree, roles)));
      pile.tops.forEach(this::claim);
    }
    HeapClass[] types = new HeapClass[BATCH];
    for (int first = 0; first < tree.size(); first += BATCH) {
      int count = Math.min(BATCH, tree.size() - first);
      // In a loop this short, the processor waits for many cache misses at once.
      for (int i = 0; i < count; i++) {
        types[i] = graph.classOf(tree.at(first + i));
      }
      for (int i = 0; i < count; i++) {
        label(first + i, types[i]);
      }
    }
  }

  private void claim(int top) {
    if (tree.rank(top) > 0 && labelOf(top) == 0) {
      labels.set(tree.rank(top) - 1, tallies.size() << FLAG_BITS);
      if (tree.parent(top) != HeapGraph.NONE) {
        aboveTops.set(tree.parent(top));
      }
    }
  }

  List<Tally> tallies() {
    return tallies;
  }

  @Nullable Tally of(int object) {
    int label = labelOf(object) >> FLAG_BITS;
    return label == 0 ? null : tallies.get(label - 1);
  }

  BitSet membersOf(Tally tally) {
    return tally.memberObjects;
  }

  boolean isMember(int object) {
    return (labelOf(object) & MEMBER) != 0;
  }

  private int labelOf(int object) {
    int rank = tree.rank(object);
    return rank == 0 ? 0 : labels.get(rank - 1);
  }

  private void label(int position, HeapClass type) {
    int label = labels.get(position);
    int parent = tree.parentRankAt(position);
    if (label == 0 && parent > 0) {
      int above = labels.get(parent - 1);
      label = (above & MEMBER) == 0 ? above : (above & ~MEMBER) | IN_MEMBER;
    }
    if (label != 0) {
      int object = tree.at(position);
      Tally tally = tallies.get((label >> FLAG_BITS) - 1);
      if (type == tally.members.type()
          && (tally.members.chain() || (label & IN_MEMBER) == 0)
          && tree.isAlive(object)) {
        label = (label & ~IN_MEMBER) | MEMBER;
        tally.memberObjects.set(object);
        tally.membersByEdge.computeIfAbsent(tree.edgeAt(position), edge -> new long[1])[0]++;
      }
      labels.set(position, label);
      tally.keepsApplication |= !roles.isJdk(type) && !type.isArray();
      tally.bytes += graph.shallowSize(object, layout);
      tally.loaders += roles.isLoader(object) ? 1 : 0;
    }
  }

  /** Reports the references between piles. */
  void survey(Crossings crossings) {
    BitSet classesInPiles = new BitSet();
    graph.classes().stream()
        .filter(type -> of(type.object()) != null)
        .forEach(type -> classesInPiles.set(type.index()));
    // In the order of the file, which is several times as fast as that of the tree.
    for (int object = 0; object < graph.size(); object++) {
      // Children are in their parent's pile, unless they are the top of another.
      boolean mayCross =
          tree.branchesOut(object)
              || aboveTops.get(object)
              || (!classesInPiles.isEmpty() && classesInPiles.get(graph.classOf(object).index()));
      if (mayCross && (tree.isAlive(object) || of(object) != null)) {
        survey(object, crossings);
      }
    }
  }

  private void survey(int object, Crossings crossings) {
    Tally from = of(object);
    graph.forEachReference(
        object,
        (field, target) -> {
          Tally to = of(target);
          if (to != null && to != from) {
            intruders.set(object);
            if (from != null) {
              crossings.add(from, to, target, roles.isWeak(field));
            }
          }
          if (from != null && !from.keepsApplication) {
            from.keepsApplication = !roles.isWeak(field) && isApplicationObject(target);
          }
        });
  }

  private boolean isApplicationObject(int object) {
    HeapClass type = graph.classOf(object);
    return !roles.isJdk(type) && !type.isArray() && !roles.isLoader(object);
  }

  /**
   * Takes off each pile's bytes what its members only share with the rest of the heap. The members
   * themselves always count: one stray reference into a chain must not hide the whole of it.
   */
  void discountShared() {
    Deque<Integer> shared = new ArrayDeque<>();
    for (int object = intruders.nextSetBit(0);
        object >= 0;
        object = intruders.nextSetBit(object + 1)) {
      if (tree.isAlive(object)) {
        share(object, shared);
      }
      while (!shared.isEmpty()) {
        share(shared.pop(), shared);
      }
    }
  }

  private void share(int object, Deque<Integer> shared) {
    Tally from = (labelOf(object) & SHARED) == 0 ? of(object) : null;
    graph.forEachReference(
        object,
        (field, target) -> {
          int label = labelOf(target);
          if ((label & (IN_MEMBER | SHARED)) == IN_MEMBER && !roles.isWeak(field)) {
            Tally to = Objects.requireNonNull(of(target));
            if (from == null || from.head != to.head) {
              labels.set(tree.rank(target) - 1, label | SHARED);
              to.bytes -= graph.shallowSize(target, layout);
              shared.push(target);
            }
          }
        });
  }
}
