package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.hprof.HeapClass;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.hprof.IntTable;
import io.leakchaser.tracker.hprof.Layout;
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
final class Territories {
  private static final int MEMBER = 1;
  private static final int IN_MEMBER = 2;
  private static final int SHARED = 4;
  private static final int FLAG_BITS = 3;

  /** The measurements of one pile. */
  static final class Tally {
    final Pile pile;
    final Members members;
    final Map<Integer, Long> membersByEdge = new HashMap<>();
    long bytes;
    boolean keepsApplication;
    long loaders;

    /** The pile that this one has been merged into, or this one. */
    Tally head = this;

    Tally(Pile pile, Members members) {
      this.pile = pile;
      this.members = members;
    }

    /** A map of strings to strings has as many members as keys, not twice as many. */
    long memberCount() {
      return members.chain()
          ? membersByEdge.values().stream().mapToLong(Long::longValue).sum()
          : membersByEdge.values().stream().mapToLong(Long::longValue).max().orElse(0);
    }
  }

  /** Receives the references from one pile's objects to another's. */
  interface Crossings {
    void add(Tally from, Tally to, int target, boolean weak);
  }

  private final PathTree tree;
  private final HeapDump dump;
  private final Roles roles;
  private final Layout layout;
  private final IntTable labels;
  private final BitSet tops = new BitSet();
  private final List<Tally> tallies = new ArrayList<>();

  /** The objects that the survey found to refer into a pile that is not theirs. */
  private final BitSet intruders = new BitSet();

  Territories(List<Pile> piles, PathTree tree, Roles roles, Layout layout) {
    this.tree = tree;
    this.roles = roles;
    this.layout = layout;
    dump = tree.dump();
    labels = dump.newTable();
    for (Pile pile : piles) {
      tallies.add(new Tally(pile, Members.of(pile, tree, roles)));
      for (int top : pile.tops) {
        if (labels.get(top) == 0) {
          labels.set(top, tallies.size() << FLAG_BITS);
          tops.set(top);
        }
      }
    }
    for (int position = 0; position < tree.size(); position++) {
      label(position);
    }
  }

  List<Tally> tallies() {
    return tallies;
  }

  @Nullable Tally of(int object) {
    int label = labels.get(object) >> FLAG_BITS;
    return label == 0 ? null : tallies.get(label - 1);
  }

  boolean isMember(int object) {
    return (labels.get(object) & MEMBER) != 0;
  }

  private void label(int position) {
    int object = tree.at(position);
    int label = tops.get(object) ? labels.get(object) : 0;
    int parent = tree.parentAt(position);
    if (label == 0 && parent != HeapDump.NONE) {
      int above = labels.get(parent);
      label = (above & MEMBER) == 0 ? above : (above & ~MEMBER) | IN_MEMBER;
    }
    if (label != 0) {
      Tally tally = tallies.get((label >> FLAG_BITS) - 1);
      HeapClass type = dump.classOf(object);
      if (type == tally.members.type()
          && (tally.members.chain() || (label & IN_MEMBER) == 0)
          && tree.isAlive(object)) {
        label = (label & ~IN_MEMBER) | MEMBER;
        tally.membersByEdge.merge(tree.edgeAt(position), 1L, Long::sum);
      }

      labels.set(object, label);
    }
  }

  /** Reports the references between piles, and measures what each keeps. */
  void survey(Crossings crossings) {
    // In the order of the file, which is several times as fast as that of the tree.
    for (int object = 0; object < dump.size(); object++) {
      if (of(object) != null || tree.isAlive(object)) {
        survey(object, crossings);
      }
    }
  }

  private void survey(int object, Crossings crossings) {
    Tally from = of(object);
    if (from != null) {
      HeapClass type = dump.classOf(object);
      from.keepsApplication |= !roles.isJdk(type) && !type.isArray();
      from.bytes += dump.shallowSize(object, layout);
      from.loaders += roles.isLoader(object) ? 1 : 0;
    }
    dump.forEachReference(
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
    HeapClass type = dump.classOf(object);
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
    Tally from = (labels.get(object) & SHARED) == 0 ? of(object) : null;
    dump.forEachReference(
        object,
        (field, target) -> {
          int label = labels.get(target);
          if ((label & (IN_MEMBER | SHARED)) == IN_MEMBER && !roles.isWeak(field)) {
            Tally to = Objects.requireNonNull(of(target));
            if (from == null || from.head != to.head) {
              labels.set(target, label | SHARED);
              to.bytes -= dump.shallowSize(target, layout);
              shared.push(target);
            }
          }
        });
  }
}
