package io.leakchaser.tracker.census;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.bounds.Bounds;
import io.leakchaser.tracker.bounds.ThreadPools;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathSteps;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** What piles up in one row: the class, some of its objects, and what bounds them. */
final class Contents {

  private static final double NEGLIGIBLE = 0.05;

  private static final int FEW_ENTRIES = 12;
  private static final int MOST_EXAMPLES = 48;

  private static final int MOST_KEEPERS = 3;
  private static final int MOST_SLOTS_COMPARED = 256;

  private final Census census;
  private final SearchedHeap heap;
  private final HeapGraph graph;
  private final PathTree tree;
  private final Row row;
  private final Reading now;
  private final Reading before;
  private final SplittableRandom random = new SplittableRandom(0);
  private final ClassTally.@Nullable Count members;

  /** An even sample of the members, as far as their paths lead through the row. */
  private final List<Integer> examples = new ArrayList<>();

  private final Map<Integer, Double> bytesByThread = new HashMap<>();
  private String loaderClass = "";
  private int membersSeen;
  private double directBytes;
  private int longestArray = HeapGraph.NONE;
  private double loaders;
  private double virtualThreads;
  private boolean sampled;
  private boolean onlyLocals = true;

  private Contents(Census census, Row row, Reading before) {
    this.census = census;
    this.row = row;
    this.before = before;
    heap = census.heap;
    graph = heap.graph();
    tree = heap.tree();
    now = row.read();
    members =
        row.classes().counts.stream().max(Comparator.comparingDouble(this::interest)).orElse(null);
  }

  static Map<Row, Contents> of(
      Census census, RowLabels labels, Collection<Row> rows, Map<Row, Reading> earlier) {
    @Nullable Contents[] byLabel = new Contents[census.rows.all.size() + 1];
    Map<Row, Contents> all = new HashMap<>();
    for (Row row : rows) {
      Contents contents = new Contents(census, row, earlier.getOrDefault(row, Reading.NOTHING));
      byLabel[RowLabels.of(row)] = contents;
      all.put(row, contents);
    }
    for (int position = 0; position < census.heap.tree().size(); position++) {
      Contents contents = byLabel[labels.at(position)];
      if (contents != null) {
        contents.see(position);
      }
    }
    return all;
  }

  /** Where each member was counted twice, the class that has gained most; else the commonest. */
  private double interest(ClassTally.Count count) {
    double present = row.correction() * count.count;
    double gained = present - before.countOf(count.type.stableName(), count.areKeys);
    double entries = Math.max(1, now.entries() - before.entries());
    // A sample's classes vary by more than a small leak adds.
    boolean byGain = !graph.isSampled() || entries >= NEGLIGIBLE * now.entries();
    double number = byGain ? Math.max(gained, NEGLIGIBLE * NEGLIGIBLE * present) : present;
    boolean negligible = number < NEGLIGIBLE * entries;
    return number
        * (negligible ? NEGLIGIBLE : 1)
        * Piles.interestOf(heap, count.type, count.areKeys);
  }

  private void see(int position) {
    int object = tree.at(position);
    HeapClass type = graph.classOf(object);
    float weight = census.weightAt(position);
    sampled |= graph.scale(object) != 1 || graph.stride(object) != 1;
    if (heap.roles().isLoader(type)) {
      loaders += weight;
      loaderClass = type.stableName();
    }
    virtualThreads += graph.isRunningVirtualThread(object) ? weight : 0;
    // A slice has no cleaner. A mapped file has one, and takes no direct memory.
    if (type.name().equals("java.nio.DirectByteBuffer")
        && graph.reference(object, "cleaner") != HeapGraph.NONE
        && graph.reference(object, "fd") == HeapGraph.NONE) {
      directBytes += (double) weight * graph.capacityOf(object);
    }
    if (census.rowAt(position) != row) {
      return;
    }
    if (census.isTop(position) && onlyLocals) {
      Root local = row.isCrowd() ? null : tree.localAbove(object);
      onlyLocals = local != null;
      if (local != null) {
        bytesByThread.merge(local.thread(), (double) census.bytesBelow(position), Double::sum);
      }
    }
    if (type.isArray()
        && (longestArray == HeapGraph.NONE || heap.bytesOf(object) > heap.bytesOf(longestArray))) {
      longestArray = object;
    }
    if (isOfTheClass(object)) {
      draw(object, membersSeen++);
    }
  }

  private boolean isOfTheClass(int object) {
    return members != null && graph.classOf(object).stableName().equals(members.type.stableName());
  }

  private void draw(int object, int seen) {
    int place = seen < MOST_EXAMPLES ? seen : random.nextInt(seen + 1);
    if (seen < MOST_EXAMPLES) {
      examples.add(object);
    } else if (place < MOST_EXAMPLES) {
      examples.set(place, object);
    }
  }

  boolean isSampled() {
    return sampled || now.error() > 0;
  }

  int membersCopied() {
    return membersSeen;
  }

  boolean isOfOwnClass() {
    return members != null && !heap.roles().isJdk(members.type);
  }

  String className() {
    return members == null || isOneArray()
        ? graph.classOf(example()).stableName()
        : members.type.stableName();
  }

  long directBytes() {
    return Math.round(row.correction() * directBytes);
  }

  /** Whether what grows is the length of arrays, and not the number of objects. */
  private boolean isOneArray() {
    if (longestArray == HeapGraph.NONE || row.isCrowd()) {
      return false;
    }
    if (!graph.classOf(longestArray).isObjectArray()) {
      long gained = now.dataBytes() - before.dataBytes();
      return now.entries() <= before.entries() + 1
          || (2 * graph.usedBytes(longestArray, heap.layout()) > gained
              && now.entries() < 2 * before.entries() + FEW_ENTRIES);
    }
    List<Integer> slots = new ArrayList<>();
    graph.forEachReference(
        longestArray,
        (field, target) -> {
          if (field == HeapGraph.ELEMENT && slots.size() < MOST_SLOTS_COMPARED) {
            slots.add(target);
          }
        });
    return 2 * new HashSet<>(slots).size() < slots.size()
        && 2 * heap.bytesOf(longestArray) > row.largestBytes;
  }

  private int example() {
    if (isOneArray()) {
      int parent = tree.parent(longestArray);
      boolean ofString =
          parent != HeapGraph.NONE && graph.classOf(parent).name().equals("java.lang.String");
      return ofString ? parent : longestArray;
    }
    if (members == null) {
      return tree.at(row.largestTop);
    }
    // Of several owners, the path leads through the one that has most.
    return examples.stream()
        .filter(example -> !row.isCrowd() && topAbove(example, row) == row.largestTop)
        .min(Comparator.comparingInt(tree::rank))
        .orElse(members.example);
  }

  /** The position of the nearest object on the path at which the row begins. */
  private int topAbove(int object, Row wanted) {
    int at = tree.rank(object) - 1;
    while (at >= 0 && !(census.isTop(at) && census.rowAt(at) == wanted)) {
      at = tree.parentRankAt(at) - 1;
    }
    return at < 0 ? wanted.largestTop : at;
  }

  Pile pile(Pile.Size size, Pile.Marked marked) {
    int example = example();
    int top = topAbove(example, row.outermost);
    Row named = row.outermost;
    if (now.shape() == Reading.Shape.RECURSIVE
        && 2 * now.largest() < now.entries() - before.entries()) {
      top = aboveTheRecursion(top);
      named = census.rowAt(top).outermost;
    }
    int outside = topOutsideContainers(top);
    if (!census.rowAt(outside).inJdk && !census.rowAt(outside).isCrowd()) {
      top = outside;
      named = census.rowAt(top).outermost;
    }
    int target = tree.at(top);
    Pile.Nature nature = nature();
    boolean ofInstance = named.form == Holding.Form.FIELD && !tree.isStatic(target);
    boolean isChain =
        members != null && examples.stream().anyMatch(one -> census.rows.links.has(tree.edge(one)));
    Holding holding =
        new Holding(
            nature == Pile.Nature.THREADS ? Holding.THREADS : named.holder(),
            ofInstance ? tree.parent(target) : HeapGraph.NONE,
            target,
            isChain && members != null ? members.type : null,
            named.form,
            named.inJdk);
    PathSteps steps = new PathSteps(heap);
    Root local = onlyLocals ? tree.localAbove(target) : null;
    long count = count();
    return new Pile(
        row.key(),
        nature,
        className(),
        count,
        size,
        new Pile.Place(
            holding.holder(),
            steps.steps(holding, example, true),
            local == null ? null : steps.threadName(local.thread()),
            holding.owner(),
            target,
            example,
            new Pile.Detail(keepers(steps), loaderClass)),
        nature == Pile.Nature.ARRAY
            ? new Bounds(heap).ofLinking(holding)
            : bound(holding, example, count),
        marked);
  }

  private List<Pile.Keeper> keepers(PathSteps steps) {
    double all = bytesByThread.values().stream().mapToDouble(Double::doubleValue).sum();
    return bytesByThread.entrySet().stream()
        .filter(one -> onlyLocals && one.getKey() != HeapGraph.NONE)
        .sorted(Map.Entry.<Integer, Double>comparingByValue().reversed())
        .limit(MOST_KEEPERS)
        .map(
            one ->
                new Pile.Keeper(
                    steps.threadName(one.getKey()),
                    one.getValue() / all,
                    graph.framesOf(one.getKey())))
        .toList();
  }

  private int topOutsideContainers(int top) {
    int at = top;
    for (int above; census.rowAt(at).isInContainer && (above = tree.parentRankAt(at) - 1) >= 0; ) {
      at = topAbove(tree.at(above), census.rowAt(above).outermost);
    }
    return at;
  }

  /** A tree of like objects is held by the field before the first of them. */
  private int aboveTheRecursion(int top) {
    int first = top;
    for (int at = top; at >= 0; at = tree.parentRankAt(at) - 1) {
      first = census.rowAt(at) == row ? at : first;
    }
    int above = tree.parentRankAt(first) - 1;
    return above < 0 ? first : topAbove(tree.at(above), census.rowAt(above).outermost);
  }

  private long count() {
    if (members == null || isOneArray()) {
      return Math.max(1, now.owners());
    }
    long counted = Math.max(1, Math.round(row.correction() * members.count));
    // The entries of a sampled container are known more closely than their classes.
    return isSampled() && Math.abs(counted - now.entries()) < 0.2 * now.entries()
        ? now.entries()
        : counted;
  }

  private Pile.Nature nature() {
    double gained = Math.max(1, now.entries() - before.entries());
    boolean ofThreads = members != null && heap.roles().isThread(members.type);
    if (row.form == Holding.Form.THREAD || (ofThreads && 2 * virtualThreads >= gained)) {
      return Pile.Nature.THREADS;
    } else if (row.form == Holding.Form.CLASSES) {
      return Pile.Nature.CLASSES;
    } else if (row.holder().equals("java.lang.ref.Finalizer.queue")) {
      return Pile.Nature.FINALIZING;
    } else if (isOneArray()) {
      return Pile.Nature.ARRAY;
    } else if (loaders > 1 && 2 * loaders >= count()) {
      return Pile.Nature.LOADERS;
    } else if (2 * now.weak().cleared() >= gained) {
      return Pile.Nature.CLEARED;
    }
    return row.form == Holding.Form.THREAD_LOCAL ? Pile.Nature.THREAD_LOCAL : Pile.Nature.PLAIN;
  }

  private @Nullable Bound bound(Holding holding, int example, long count) {
    if (row.isCrowd()) {
      // Pools that pile up are no bound, however small each is.
      boolean samePools = now.owners() <= before.owners() + 1 && now.owners() < now.entries();
      return row.form == Holding.Form.THREAD && samePools
          ? ThreadPools.boundOf(examples.stream().map(heap::fieldsOf).toList())
          : null;
    }
    Bounds bounds = new Bounds(heap);
    double gainedShare = (now.entries() - before.entries()) / (double) Math.max(1, now.entries());
    Bound stated =
        bounds.of(holding, examples.isEmpty() ? List.of(example) : examples, gainedShare);
    return stated != null || row.isInside() || row.copiedOwners > 1 || holding.link() != null
        ? stated
        : bounds.ofFixedTable(holding, example, count);
  }

  /** Sorts the marks of the row's group by how much their stacks say about its members. */
  Pile.Marked sort(List<Integer> marks, int[] objects) {
    Pile.Marked sorted = Pile.Marked.none();
    int example = example();
    boolean isArray = isOneArray();
    for (int mark : marks) {
      int object = objects[mark];
      int position = tree.rank(object) - 1;
      boolean isContainer =
          census.rowAt(position).outermost == row.outermost
              && !census.isInMember(position)
              && !heap.roles().hasKeyAndValue(object)
              && (census.isTop(position)
                  || graph.classOf(object).isArray()
                  || heap.roles().isCollection(object));
      boolean isMember =
          isArray ? object == example || object == longestArray : isOfTheClass(object);
      (isMember ? sorted.members() : isContainer ? sorted.containers() : sorted.parts()).add(mark);
    }
    return sorted;
  }
}
