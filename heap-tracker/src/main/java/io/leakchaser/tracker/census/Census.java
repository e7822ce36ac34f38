package io.leakchaser.tracker.census;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each live object to the last holder on its path, and counts what each holder then has. It
 * takes two passes in the order of the paths. The first counts of a run wait for it, so it uses no
 * lambda.
 */
public final class Census {
  // An object's state is its row's number above these flags.
  private static final int TOP = 1;
  private static final int IN_MEMBER = 2;
  private static final int IN_SIZED = 4;
  private static final int SAMPLED = 8;
  private static final int IN_THE_SAMPLE_ALREADY = 16;
  private static final int FLAG_BITS = 5;

  /** A row with less data than this, and no more entries than owners, cannot be a leak yet. */
  private static final int LEAST_DATA_BYTES = 1 << 10;

  /** A leak of a few such members is told by whole numbers, so the first is counted too. */
  private static final int LARGE_MEMBER_BYTES = 256 << 10;

  private static final int MOST_KEYS_SEEN = 64;
  private static final int FARTHEST_KEY = 24;
  private static final int FARTHEST_RECURSION = 16;

  public final SearchedHeap heap;
  final Rows rows;
  private final HeapGraph graph;
  private final Roles roles;
  private final PathTree tree;
  private final Crowds crowds;
  private final Map<Integer, Row> crowdedClasses;

  // All by position in the tree. The last three hold floats.
  private final IntTable states;
  private final @Nullable IntTable weights;
  private final IntTable bytesBelow;
  private final IntTable entriesBelow;

  private final MemberCounter members = new MemberCounter();
  private final Set<Long> threadsWithLocal = new HashSet<>();
  private double liveBytes;

  /** The origins are the methods that created the running threads, where they are known. */
  public Census(SearchedHeap heap, Map<Integer, String> threadOrigins) {
    this.heap = heap;
    graph = heap.graph();
    roles = heap.roles();
    tree = heap.tree();
    rows = new Rows(heap);
    crowds = new Crowds(heap, rows, threadOrigins);
    crowdedClasses = crowds.addClasses();
    states = graph.newTable();
    weights = graph.isSampled() ? graph.newTable() : null;
    bytesBelow = graph.newTable();
    entriesBelow = graph.newTable();
    for (int position = 0; position < tree.size(); position++) {
      place(position);
    }
    for (int position = tree.size() - 1; position >= 0; position--) {
      addUp(position);
    }
  }

  /** The holder's name in a row's key. */
  public static String holderOf(String key) {
    int end = key.indexOf(Row.SEPARATOR);
    return end < 0 ? key : key.substring(0, end);
  }

  /** What a crowd's key has beside its holder. */
  public static String kindOf(String key) {
    return key.substring(key.indexOf(Row.SEPARATOR) + 1);
  }

  /** The size of all that is alive; an estimate if the graph is sampled. */
  public long liveBytes() {
    return Math.round(liveBytes);
  }

  /** By their keys, the rows that could be a leak. Any other has next to nothing. */
  public Map<String, Reading> readings() {
    Map<String, Reading> readings = new HashMap<>();
    for (Row row : rows.all) {
      int fewest = row.bytes >= LARGE_MEMBER_BYTES ? 0 : 1;
      if ((row.entries > fewest || row.dataBytes >= LEAST_DATA_BYTES || row.isCut)
          && !row.isOfConstants()) {
        row.isLocal = tree.isHeldByMethod(tree.at(row.largestTop));
        readings.put(row.key(), row.read());
      }
    }
    return readings;
  }

  /**
   * For each of these rows, the positions in the array of the objects whose paths lead through it.
   */
  public Map<String, List<Integer>> marksByRow(Set<String> keys, int[] objects) {
    Map<String, List<Integer>> marks = new HashMap<>();
    for (int i = 0; i < objects.length; i++) {
      Set<Row> passed = new HashSet<>();
      for (int at = tree.rank(objects[i]) - 1; at >= 0; at = tree.parentRankAt(at) - 1) {
        if (passed.add(rowAt(at)) && keys.contains(rowAt(at).key())) {
          marks.computeIfAbsent(rowAt(at).key(), key -> new ArrayList<>()).add(i);
        }
      }
    }
    return marks;
  }

  /** What the largest owner of an object's row holds; NONE if it is in no row. */
  public int topOfRow(int object) {
    Row row = tree.isAlive(object) ? rowAt(tree.rank(object) - 1) : null;
    return row == null ? HeapGraph.NONE : tree.at(row.largestTop);
  }

  /** Whether an element is of the class that holds its array, as the inner nodes of a trie are. */
  public boolean isInnerNode(HeapClass element, int array) {
    int owner = tree.parentRankAt(tree.rank(array) - 1) - 1;
    return owner >= 0 && element.equals(graph.classOf(tree.at(owner)));
  }

  public String keyOfRow(int object) {
    return rowAt(tree.rank(object) - 1).key();
  }

  Row rowAt(int position) {
    return rows.all.get(states.get(position) >>> FLAG_BITS);
  }

  /** Whether the object is what a holder refers to, or a container inside a member. */
  boolean isTop(int position) {
    return (states.get(position) & TOP) != 0;
  }

  /** Whether the object is a member of its row's container, and no part of a member. */
  boolean isMember(int position) {
    int parent = tree.parentRankAt(position) - 1;
    return parent >= 0 && isInMember(position) && !isInMember(parent);
  }

  boolean isInMember(int position) {
    return (states.get(position) & IN_MEMBER) != 0;
  }

  /** How many objects of the heap this one stands for. */
  float weightAt(int position) {
    return weights == null ? 1 : floatAt(weights, position);
  }

  float bytesBelow(int position) {
    return floatAt(bytesBelow, position);
  }

  /** A table whose contents the census needs no longer. */
  IntTable spareTable() {
    return entriesBelow;
  }

  private void place(int position) {
    int object = tree.at(position);
    HeapClass type = graph.classOf(object);
    int edge = tree.edgeAt(position);
    int above = tree.parentRankAt(position) - 1;
    float weight = 1;
    int state;
    Row crowd =
        crowdedClasses.isEmpty() || graph.asClass(object) == null
            ? null
            : crowdedClasses.get(object);
    if (crowd != null) {
      state = top(crowd);
    } else if (above < 0 || edge == PathTree.LOCAL) {
      state = top(tree.isRunningThread(object) ? crowds.addThread(object) : rows.ofRoot(object));
    } else {
      int parent = tree.at(above);
      float scale =
          weights != null && (edge == HeapGraph.ELEMENT || graph.classOf(parent) == type)
              ? graph.scale(parent)
              : 1;
      scale *= weights == null ? 1 : graph.stride(object) / (float) graph.stride(parent);
      weight = weights == null || graph.isRare(type) ? 1 : Math.max(1, weightAt(above) * scale);
      state =
          stateBelow(states.get(above) | (scale == 1 ? 0 : SAMPLED), parent, edge, object, weight);
      state |= leadsToOtherMembers(above, edge) ? IN_THE_SAMPLE_ALREADY : 0;
      weight = (state & IN_THE_SAMPLE_ALREADY) == 0 ? weight : 1;
    }
    if (weights != null) {
      setFloat(weights, position, weight);
    }
    states.set(position, count(position, object, type, state, weight));
  }

  /** A table's cleared references wait in one queue, and those that were drawn stand for all. */
  private boolean leadsToOtherMembers(int position, int edge) {
    return roles.isOfAQueue(edge)
        && weightAt(position) > 1
        && roles.isReference(tree.at(position))
        && !roles.isOfAQueue(tree.edgeAt(position));
  }

  private int stateBelow(int above, int parent, int edge, int object, float weight) {
    Row row = rows.all.get(above >>> FLAG_BITS);
    HeapClass type = graph.classOf(object);
    boolean isThreadLocal = edge == HeapGraph.ELEMENT && roles.isThreadLocalEntry(type);
    Row opened =
        isThreadLocal
            ? rows.ofThreadLocal(object)
            : rows.openedBy(parent, edge, object, row, (above & IN_MEMBER) != 0);
    if (opened != null) {
      // A thread is one owner, however many thread-locals of one field it has.
      if (isThreadLocal && !threadsWithLocal.add((long) opened.number << Integer.SIZE | parent)) {
        opened.owners -= weight;
      }
      return top(opened);
    }
    int state = above & ~TOP;
    if (roles.isMachinery(graph.classOf(parent))
        && !roles.isMachinery(type)
        && !rows.links.has(edge)) {
      state = (state | IN_MEMBER) & ~IN_SIZED;
    } else if (type.isArray() && (edge == HeapGraph.ELEMENT || roles.isKeyOrValue(edge))) {
      state &= ~IN_SIZED;
    }
    boolean isContainer = type.isObjectArray() || roles.isCollection(type);
    return (state & IN_MEMBER) != 0 && isContainer && row.mayHaveRowInside()
        ? top(rows.inside(row))
        : state;
  }

  private static int top(Row row) {
    return row.number << FLAG_BITS | TOP;
  }

  /** Returns the state that the object passes on. */
  private int count(int position, int object, HeapClass type, int state, float weight) {
    Row row = rows.all.get(state >>> FLAG_BITS);
    if (row.isCrowd() || (state & IN_THE_SAMPLE_ALREADY) != 0) {
      return state;
    }
    row.isCut |= graph.isCut(object);
    double data = graph.usedBytes(object, heap.layout());
    row.dataBytes += weight * data;
    row.arrays += data > 0 ? weight : 0;
    row.dataVariance += weight * (weight - 1.0) * data * data;
    int parent = tree.parentRankAt(position) - 1;
    // A weak entry comes and goes with its key, whatever becomes of its value.
    boolean isPart =
        (state & TOP) == 0
            && parent >= 0
            && (isInMember(parent)
                || (roles.isReference(type)
                    && roles.isKeyOrValue(tree.edgeAt(position))
                    && roles.isReference(tree.at(parent))));
    if (roles.isReference(type) && !isPart && row.form != Holding.Form.THREAD_LOCAL) {
      countReference(row, object, weight);
    } else if (roles.hasKeyAndValue(object) && !tree.isAlive(object)) {
      // The search has stopped before the entry's weak key or value.
      row.references += weight;
    }
    boolean isLink = rows.links.has(tree.edgeAt(position)) && !type.isArray();
    boolean isMachinery = roles.isMachinery(type);
    double entries = isLink || (roles.isPlumbing(type) && !type.isArray()) ? 1 : 0;
    if (isMachinery && (state & IN_MEMBER) == 0) {
      members.isSized = (state & IN_SIZED) != 0;
      entries += members.count(row, position, weight);
    } else if (isLink) {
      members.add(row, type, false, weight, object, true);
    }
    int stated = graph.statedSize(object);
    entries = stated >= 0 ? stated : (state & IN_SIZED) != 0 ? 0 : entries;
    if (entries > 0 || data > 0) {
      row.wasReadAt(object);
    }
    if (entries > 0) {
      row.entries += weight * entries;
      setFloat(entriesBelow, position, (float) (weight * entries));
      if ((state & SAMPLED) != 0) {
        row.scaledEntries += weight * entries;
        row.samples++;
      }
    }
    return stated >= 0 ? state | IN_SIZED : state;
  }

  private void countReference(Row row, int reference, float weight) {
    row.references += weight;
    int referent = graph.reference(reference, "referent");
    if (referent == HeapGraph.NONE) {
      row.cleared += weight;
      // The reference is the entry, or else the entry's key.
      long own = graph.keyHashOf(reference);
      long hash = own != 0 ? own : graph.keyHashOf(tree.parent(reference));
      if (hash != 0) {
        row.hasCleared(hash);
      }
    } else if (tree.isAlive(referent) && row.keysSeen < MOST_KEYS_SEEN) {
      row.keysSeen++;
      int entry = roles.isKeyOrValue(tree.edge(reference)) ? tree.parent(reference) : reference;
      for (int step = 0; step < FARTHEST_KEY && referent != HeapGraph.NONE; step++) {
        referent = tree.parent(referent);
        row.keysKept += referent == entry ? 1 : 0;
      }
    }
  }

  /** Counts what a container's node or array refers to, whichever path is the shorter. */
  private final class MemberCounter implements ReferenceVisitor {
    private @Nullable Row row;
    private int rank;
    private int entry;
    private double weight;
    private int slots;
    private boolean isSized;

    private int lastShared = HeapGraph.NONE;

    /** Returns how many slots of an array are entries themselves, and do not lead to a node. */
    double count(Row counted, int position, float weightOfEntry) {
      row = counted;
      rank = position + 1;
      entry = tree.at(position);
      float scale = graph.classOf(entry).isArray() ? graph.scale(entry) : 1;
      weight = weightOfEntry * scale;
      slots = 0;
      graph.forEachReference(entry, this);
      return slots * scale;
    }

    @Override
    public void visit(int field, int target) {
      // A running thread is counted with its crowd, whoever lists it.
      if (field < HeapGraph.ELEMENT
          || (roles.isWeak(field) && !(roles.isFinalizer(entry) && tree.edge(target) == field))
          || (roles.isThread(graph.classOf(target)) && tree.isRunningThread(target))) {
        return;
      }
      HeapClass type = graph.classOf(target);
      if (slots == 0 && target > entry && field == HeapGraph.ELEMENT && !isSized) {
        Objects.requireNonNull(row).wasReadAt(target);
      }
      slots += field == HeapGraph.ELEMENT && (type.isArray() || !roles.isPlumbing(type)) ? 1 : 0;
      if (!roles.isMachinery(type) && !rows.links.has(field)) {
        int itsRank = tree.rank(target);
        boolean isOwn = itsRank > rank && tree.parentRankAt(itsRank - 1) == rank;
        // A set's entries all have the same value, which is no member.
        if (isOwn || target != lastShared) {
          add(
              Objects.requireNonNull(row),
              type,
              roles.isKey(field),
              weight,
              isOwn ? target : entry,
              isOwn);
        }
        // An object keeps its own cleanable, which is a weak entry of the cleaner all the same.
        if (!isOwn && field == HeapGraph.ELEMENT && roles.isPhantom(target)) {
          Objects.requireNonNull(row).references += weight;
        }
        lastShared = isOwn || roles.isKey(field) ? lastShared : target;
      }
    }

    void add(Row to, HeapClass type, boolean isKey, double many, int example, boolean isMember) {
      ClassTally.Count count = to.classes().add(type, isKey, many, example);
      if (isMember && !count.isExampleAMember) {
        count.example = example;
        count.isExampleAMember = true;
      }
    }
  }

  private void addUp(int position) {
    float weight = weightAt(position);
    double own = (double) weight * heap.bytesOf(tree.at(position));
    liveBytes += own;
    float bytes = (float) (floatAt(bytesBelow, position) + own);
    setFloat(bytesBelow, position, bytes);
    int parent = tree.parentRankAt(position) - 1;
    if (parent >= 0) {
      setFloat(bytesBelow, parent, floatAt(bytesBelow, parent) + bytes);
    }
    float entries = floatAt(entriesBelow, position);
    if (isTop(position)) {
      addOwner(rowAt(position), position, weight, entries / weight, bytes);
    } else if (entries > 0) {
      setFloat(entriesBelow, parent, floatAt(entriesBelow, parent) + entries);
    }
  }

  private void addOwner(Row row, int top, float weight, double entries, double bytes) {
    row.owners += row.isCrowd() ? 0 : weight;
    row.ownersVariance += weight * (weight - 1.0) * entries * entries;
    row.entriesOfCopiedOwners += entries;
    row.largest = Math.max(row.largest, entries);
    row.bytes += bytes;
    if (bytes >= row.largestBytes) {
      row.largestBytes = bytes;
      row.largestTop = top;
    }
    // The last in the order lie deepest, so a few of them tell.
    if (row.copiedOwners++ < FARTHEST_RECURSION && row.entries > 1 && !row.isInside()) {
      int at = tree.parentRankAt(top) - 1;
      for (int step = 0; step < FARTHEST_RECURSION && at >= 0; step++) {
        row.isRecursive |= rowAt(at) == row;
        at = tree.parentRankAt(at) - 1;
      }
    }
  }

  private static float floatAt(IntTable table, int position) {
    return Float.intBitsToFloat(table.get(position));
  }

  private static void setFloat(IntTable table, int position, float value) {
    table.set(position, Float.floatToRawIntBits(value));
  }
}
