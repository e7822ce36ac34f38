package io.leakchaser.tracker.census;

import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The memory that each of some holders retains. Each live object has the label of one holder, and
 * this takes off what others keep too, and tells which holders keep the same objects.
 */
public final class Territories {
  /** How the objects are labelled. Objects go by their position in the tree. */
  public interface Labels {
    /** Zero is no label. */
    int at(int position);

    /** Whether a holder is measured. The others only show up as sharing in those. */
    boolean isMeasured(int label);

    /** A member counts even if a stray reference points at it, or one would hide a whole chain. */
    boolean isCore(int position);

    /** How many objects of the heap it stands for. */
    default float weightAt(int position) {
      return 1;
    }

    /** Whether a field leads from one link of a chain to the next. */
    default boolean isLink(int field) {
      return false;
    }

    /** The size of all whose path leads through it, if that is known. */
    default float bytesBelow(int position) {
      return 0;
    }
  }

  /** The objects of one holder that another refers to. */
  public static final class Overlap {
    public final int from;
    public final int to;
    public double objects;
    public double bytes;

    /** How many of the objects are in the graph. */
    public int copied;

    /** The most that one of the objects adds to the bytes. */
    public double bytesOfTheLargest;

    /** How many of the objects are reached as the next link of a chain. */
    public int links;

    /** Whether one of those is what the holder itself refers to. */
    public boolean hasTheFirst;

    Overlap(int from, int to) {
      this.from = from;
      this.to = to;
    }
  }

  private final SearchedHeap heap;
  private final PathTree tree;
  private final Labels labels;
  private final double[] bytes;
  private final int[] groups;
  private final Map<Long, Overlap> overlaps = new LinkedHashMap<>();

  /** For each position, the label that was last seen to refer to it. Later, a stack. */
  private final IntTable marks;

  /** The positions of the objects that refer into a measured territory that is not theirs. */
  private final BitSet intruders = new BitSet();

  private final BitSet shared = new BitSet();

  /** From here on, only running methods and the JVM itself keep the objects. */
  private int firstLocal = Integer.MAX_VALUE;

  private int position;
  private int open;

  public Territories(SearchedHeap heap, Labels labels, int labelCount) {
    this.heap = heap;
    this.labels = labels;
    tree = heap.tree();
    bytes = new double[labelCount];
    groups = IntStream.range(0, labelCount).toArray();
    marks = heap.graph().newTable();
    ReferenceVisitor survey = this::survey;
    for (position = 0; position < tree.size(); position++) {
      int object = tree.at(position);
      bytes[labels.at(position)] += bytesAt(position);
      if (tree.edgeAt(position) == PathTree.LOCAL) {
        firstLocal = Math.min(firstLocal, position);
      }
      // Children have their parent's label, unless another holder begins there.
      if (tree.branchesOut(object)) {
        heap.graph().forEachReference(object, survey);
      }
    }
  }

  private double bytesAt(int at) {
    return (double) labels.weightAt(at) * heap.bytesOf(tree.at(at));
  }

  private void survey(int field, int target) {
    int at = tree.rank(target) - 1;
    // A thread's entry for a thread-local comes and goes with the object that has its key.
    if (at < 0
        || (heap.roles().isWeak(field)
            && !heap.roles().isThreadLocalEntry(heap.graph().classOf(tree.at(position))))
        || tree.parentRankAt(at) == position + 1) {
      return;
    }
    // A cleaner lists the cleanables of strangers, and their actions share those strangers' parts.
    if (heap.roles().isPhantom(target) || heap.roles().isPhantom(tree.at(position))) {
      return;
    }
    int from = labels.at(position);
    int to = labels.at(at);
    // A method that is at work on a map, as when the heap ran out, does not share in keeping it.
    if (from == to
        || !labels.isMeasured(to)
        || (position >= firstLocal && at < firstLocal && !labels.isMeasured(from))) {
      return;
    }
    intruders.set(position);
    if (marks.get(at) != from + 1) {
      marks.set(at, from + 1);
      Overlap overlap =
          overlaps.computeIfAbsent((long) from << Integer.SIZE | to, k -> new Overlap(from, to));
      // In a sampled graph, both ends had to be drawn.
      overlap.objects += labels.weightAt(position) * labels.weightAt(at);
      double below = labels.weightAt(position) * labels.bytesBelow(at);
      overlap.bytes += below;
      overlap.bytesOfTheLargest = Math.max(overlap.bytesOfTheLargest, below);
      overlap.copied++;
      if (labels.isLink(field)) {
        overlap.links++;
        overlap.hasTheFirst |=
            tree.parentRankAt(at) == 0 || labels.at(tree.parentRankAt(at) - 1) != to;
      }
    }
  }

  /** Whether a link leads back the other way. */
  public boolean isMutual(Overlap overlap) {
    Overlap back = overlaps.get((long) overlap.to << Integer.SIZE | overlap.from);
    return back != null && back.links > 0;
  }

  public Collection<Overlap> overlaps() {
    return overlaps.values();
  }

  /** Makes one group of two holders, whose references to each other then take nothing away. */
  public void join(int label, int other) {
    groups[groupOf(label)] = groupOf(other);
  }

  /** One of the labels that have been joined with this one, and the same for them all. */
  public int groupOf(int label) {
    int group = label;
    while (groups[group] != group) {
      group = groups[group];
    }
    return group;
  }

  /** Takes off each measured holder's bytes what is also kept from outside its group. */
  public void discountShared() {
    ReferenceVisitor share = this::share;
    for (int next = intruders.nextSetBit(0); next >= 0; next = intruders.nextSetBit(next + 1)) {
      open = 0;
      marks.set(open++, next);
      while (open > 0) {
        position = marks.get(--open);
        heap.graph().forEachReference(tree.at(position), share);
      }
    }
  }

  private void share(int field, int target) {
    int at = tree.rank(target) - 1;
    if (at < 0 || shared.get(at) || heap.roles().isWeak(field)) {
      return;
    }
    int to = labels.at(at);
    if (labels.isMeasured(to)
        && (shared.get(position) || groupOf(labels.at(position)) != groupOf(to))
        && !labels.isCore(at)) {
      shared.set(at);
      bytes[to] -= bytesAt(at);
      marks.set(open++, at);
    }
  }

  public double bytesOf(int label) {
    return Math.max(0, bytes[label]);
  }
}
