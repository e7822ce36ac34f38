package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapGraph;
import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Copies references from the roots outwards, while the application runs. Each reference existed
 * when it was read, so a path in the copy shows that its objects were alive during the walk. An
 * object that the application moves meanwhile may be missed.
 *
 * <p>It goes level by level, and each level doubles what may be taken of an array or a tree. So
 * when the tables are full, it has all of the small structures and an even part of each large one.
 */
final class Walk {
  /** Past this share of the limit no array is taken further. The rest is for chains. */
  private static final double SHARE_FOR_LEVELS = 0.9;

  private static final int FIRST_LEVEL = 3;
  private static final int LAST_LEVEL = 48;

  /** A walk that ends below this level may have missed a registry's entry, and all below it. */
  private static final int LEVEL_OF_REGISTRIES = 11;

  private static final int LEVEL_OF_COMMON_REGISTRIES = 7;

  /** What waits takes heap, so past these numbers it is left out. */
  private static final int MOST_POSTPONED = 1 << 15;

  private static final int MOST_OPEN = 1 << 12;

  /** At each multiple of this depth, an object may be a link of a long chain. */
  private static final int CHAIN_DEPTH = 64;

  private static final int STEPS_BETWEEN_LOOKS = 1 << 10;

  final LiveGraph graph;
  final Referents referents;
  final Siblings siblings;
  private final Addresses[] addresses;
  final List<Pending> virtualThreads = new ArrayList<>();
  private final LiveClasses classes;
  private final IdentityHashes hashes;
  private final LiveHeap.Limits limits;
  private final ArraySampler arrays = new ArraySampler(this);
  private final Chains chains = new Chains(this);
  private final Deque<Pending> open = new ArrayDeque<>();
  private final Map<String, Integer> copiesByKind = new HashMap<>();
  private final int mostHashes;
  private List<Pending> postponed = new ArrayList<>();
  private int steps;
  private int narrowSize;

  private int levelWhenFull = LAST_LEVEL;
  int level = FIRST_LEVEL;

  Walk(LiveGraph graph, IdentityHashes hashes, LiveHeap.Limits limits, Addresses[] addresses) {
    this.graph = graph;
    this.hashes = hashes;
    this.limits = limits;
    this.addresses = addresses;
    classes = graph.classes;
    referents = new Referents(this);
    siblings = new Siblings(graph);
    // Each walk may use half of what is left, so that hashes never add up to more than the limit.
    mostHashes = hashes.living() + Math.max(0, limits.hashes() - hashes.living()) / 2;
  }

  /** Gives a root its number; NONE if it is the agent's. */
  int addRoot(Object object) {
    return reach(object, null, 0, 0);
  }

  /** Copies what the roots so far lead to, as far as the limits allow. */
  void run() {
    drain();
    do {
      while (!postponed.isEmpty() && hasRoom() && level < LAST_LEVEL) {
        narrowSize = level <= LEVEL_OF_REGISTRIES ? graph.size() : narrowSize;
        level++;

        List<Pending> waiting = postponed;
        postponed = new ArrayList<>();
        for (Pending pending : waiting) {
          if (hasRoom()) {
            open.addLast(pending);
            drain();
          } else {
            postponed.add(pending);
          }
        }
      }
    } while (chains.copyAll());
  }

  /** Scales up what was copied in part. */
  LiveHeap.Coverage finish() {
    for (Pending pending : postponed) {
      leaveOut(pending);
    }
    referents.addEdges();

    int reached = Math.min(levelWhenFull, postponed.isEmpty() ? LAST_LEVEL : level);
    return reached > LEVEL_OF_REGISTRIES
        ? LiveHeap.Coverage.NARROW_PART
        : reached > LEVEL_OF_COMMON_REGISTRIES ? LiveHeap.Coverage.MOST : LiveHeap.Coverage.LITTLE;
  }

  /** Whether more of the large structures may be taken. The narrow part has its hashes already. */
  boolean hasRoom() {
    return room(SHARE_FOR_LEVELS) > 0
        && (level <= LEVEL_OF_REGISTRIES
            || (hashes.living() < mostHashes && graph.size() < narrowSize + limits.sampled()));
  }

  /** How many more objects fit in this share of the tables. */
  int room(double share) {
    int used = Math.max(graph.size(), graph.edgeCount() / LiveGraph.EDGES_FOR_EACH_OBJECT);
    return (int) (share * limits.objects()) - used;
  }

  /** How many more objects may be copied of chains. */
  int roomForChains(double share) {
    return Math.min(
        Math.min(room(share), limits.sampled()), Math.max(MOST_OPEN, mostHashes - hashes.living()));
  }

  void step() {
    if (++steps % STEPS_BETWEEN_LOOKS == 0
        && (Thread.currentThread().isInterrupted() || limits.cancelled().getAsBoolean())) {
      throw new CancellationException();
    }
  }

  void open(Pending pending) {
    open.addLast(pending);
  }

  void drain() {
    // Depth first keeps few objects open, unless a chain leaves one behind at each link.
    for (Pending next;
        (next = open.size() > MOST_OPEN ? open.pollFirst() : open.pollLast()) != null; ) {
      step();
      if (next.isDone) {
        continue;
      }
      if (room(1) <= 0) {
        levelWhenFull = Math.min(levelWhenFull, level);
        leaveOut(next);
      } else if (graph.classOf(next.number).isObjectArray()) {
        arrays.takeMore(next);
      } else {
        expand(next);
      }
    }
  }

  void postpone(Pending pending) {
    if (postponed.size() < MOST_POSTPONED) {
      postponed.add(pending);
    } else {
      leaveOut(pending);
    }
  }

  private void leaveOut(Pending pending) {
    LiveClass type = graph.liveClassOf(pending.number);
    if (pending.cursor > 0 && graph.asClass(pending.number) != null) {
      return;
    }
    if (pending.taken == 0 || type.formsANet) {
      graph.setCut(pending.number);
    } else if (type.isObjectArray()) {
      arrays.scale(pending);
    } else {
      graph.setScale(pending.number, (pending.taken + pending.waiting) / (float) pending.taken);
    }
  }

  private void expand(Pending pending) {
    Object object = pending.get();
    if (object == null) {
      graph.setCut(pending.number);
      return;
    }
    if (pending.cursor == 0 && pending.depth > 0 && pending.depth % CHAIN_DEPTH == 0) {
      pending.depth++;
      if (!chains.claim(pending, object)) {
        pending.width += Integer.bitCount(pending.depth - 1) == 1 ? 1 : 0;
        postponeIfWide(pending);
      }
      return;
    }
    if (object instanceof Class<?> type && !copyClass(pending, type)) {
      graph.endRun(pending.number);
      postpone(pending);
      return;
    }
    if (object instanceof Reference<?> reference && pending.cursor == 0) {
      referents.note(pending, reference);
    }
    boolean done = copyFields(pending, object, graph.liveClassOf(pending.number));
    graph.endRun(pending.number);
    if (done) {
      // A young collection of ZGC would keep the object for as long as this refers to it.
      pending.clear();
    } else {
      postpone(pending);
    }
  }

  private void postponeIfWide(Pending pending) {
    if (pending.width > level) {
      postpone(pending);
    } else {
      open.addLast(pending);
    }
  }

  /**
   * Returns false if its statics must wait. Many copies of a class are as wide as an array of them.
   */
  private boolean copyClass(Pending pending, Class<?> loaded) {
    if (loaded.isPrimitive()) {
      return true;
    }
    LiveClass type = classes.of(loaded);
    if (pending.cursor == 0) {
      int loader = link(pending, HeapGraph.LOADER, loaded.getClassLoader(), 0, 0);
      if (!type.isJdk) {
        link(pending, HeapGraph.SUPERCLASS, loaded.getSuperclass(), 0, 0);
        int earlier = copiesByKind.getOrDefault(type.kind(), 0);
        copiesByKind.put(type.kind(), earlier + 1);
        pending.width = Integer.SIZE - Integer.numberOfLeadingZeros(earlier / LiveClass.FEW);
      }
      type.link(pending.number, loader);
    }
    if (pending.width > level) {
      pending.cursor = 1;
      return false;
    }
    if (!type.isArray()) {
      for (int field : classes.staticsOf(type, loaded)) {
        link(pending, field, classes.reader.staticReference(loaded, classes.place(field)), 0, 0);
      }
    }
    pending.cursor = 0;
    return true;
  }

  /**
   * Returns false if the object is a fork of a tree, and its further branches must wait for a later
   * level. Until then, the branches that were taken stand for them.
   */
  private boolean copyFields(Pending pending, Object object, LiveClass type) {
    boolean resumed = pending.cursor > 0;
    boolean isFromATable = (pending.flags & Pending.INDEXED) != 0;
    boolean hasSiblings = false;
    int waiting = 0;
    for (int i = 0; i < type.offsets.length; i++) {
      Object target = targetOf(object, type.offsets[i], isFromATable);
      if (target == null) {
        continue;
      }
      if (!isNewSibling(object, type, target)) {
        if (!resumed) {
          if (target.getClass() == object.getClass()) {
            siblings.metAgain(object, type, i, target, isFromATable);
          }
          int inherited = type.hasValue ? pending.flags & Pending.PROBED : 0;
          boolean isValue = type.hasValue && (pending.flags & Pending.ELEMENT) != 0;
          int number =
              link(
                  pending,
                  type.references[i],
                  target,
                  0,
                  inherited | (isValue ? Pending.INDEXED : 0));
          if (isValue && target.getClass() != object.getClass()) {
            siblings.isInATable(number);
          }
          if (inherited != 0 && target instanceof Reference<?> key) {
            referents.searchEntry(key, object);
          }
        }
      } else {
        hasSiblings = true;
      }
    }
    // Members that lead to one another would each seem to hold many more.
    hasSiblings &= !(type.linksItsMembers && isFromATable && pending.width > 2);
    // The branch that stands for the others must not always be the same, which may be the larger.
    boolean backwards = (IdentityHashes.peek(object) & 1) != 0;
    for (int turn = 0; hasSiblings && turn < type.offsets.length; turn++) {
      int i = backwards ? type.offsets.length - 1 - turn : turn;
      Object target = targetOf(object, type.offsets[i], isFromATable);
      if (target != null
          && isNewSibling(object, type, target)
          && Siblings.isFollowed(object, type, i, isFromATable)) {
        if (pending.taken > 0 && pending.width >= level) {
          waiting++;
        } else {
          linkSibling(pending, object, type, i, target);
        }
      }
    }
    pending.cursor = 1;
    pending.waiting = waiting;
    return waiting == 0;
  }

  /** A table's cleared references wait in a queue too, and would each seem to hold the others. */
  private static @Nullable Object targetOf(Object object, int offset, boolean isFromATable) {
    return isFromATable && offset == Referents.NEXT_IN_QUEUE && object instanceof Reference
        ? null
        : RawAccess.reference(object, offset);
  }

  private void linkSibling(Pending pending, Object object, LiveClass type, int field, Object next) {
    int inBucket =
        Siblings.fieldTo(object, next, type) < 0
            ? pending.flags & (Pending.INDEXED | Pending.ELEMENT)
            : 0;
    int number = link(pending, type.references[field], next, pending.taken > 0 ? 1 : 0, inBucket);
    pending.taken += number == HeapGraph.NONE ? 0 : 1;
    if (inBucket != 0) {
      siblings.isBehindAMember(number);
    }
  }

  /** Copies one reference, and returns its target's number. */
  int link(Pending from, int field, @Nullable Object target, int wider, int flags) {
    int number = target == null ? HeapGraph.NONE : reach(target, from, wider, flags);
    if (number != HeapGraph.NONE) {
      graph.addEdge(field, number);
    }
    return number;
  }

  private int reach(Object object, @Nullable Pending from, int wider, int flags) {
    LiveClass type = classes.ofInstance(object);
    int number = graph.find(object, type);
    if (number != HeapGraph.NONE
        || graph.isFull()
        || isOurs(object, type)
        || (from != null && from.skipped == type)) {
      return number;
    }
    number = add(object, type);
    if (from != null && from.skipped != null) {
      graph.setStride(number, graph.stride(from.number));
    }
    if (refersToOthers(object, type)) {
      Pending pending = new Pending(object, number, 0);
      // The first instances of a class count as narrow, wherever they lie.
      boolean isNew = type.isRare();
      if (from != null && !isNew) {
        pending.width = from.width + wider;
        pending.depth = from.depth + 1;
      } else if (!isNew) {
        // Many like roots, as threads that pile up, are as wide as an array of them.
        pending.width = Integer.SIZE - Integer.numberOfLeadingZeros(type.copied / LiveClass.FEW);
      }
      pending.skipped = from == null ? null : from.skipped;
      pending.flags = flags;
      // A loader leads to all of the JDK, which can wait.
      if (object instanceof ClassLoader) {
        open.addFirst(pending);
      } else {
        open.addLast(pending);
      }
    }
    return number;
  }

  int add(Object object, LiveClass type) {
    int number = graph.add(object, type);
    for (Addresses wanted : addresses) {
      wanted.search(number, object, type);
    }
    if (object instanceof Class<?> loaded && !loaded.isPrimitive()) {
      LiveClass itself = classes.of(loaded);
      graph.setClass(number, itself);
      itself.link(number, itself.isJdk ? HeapGraph.NONE : LiveGraph.UNREACHED);
    } else if (type.copied == 1 && type.object() == HeapGraph.NONE) {
      addRoot(object.getClass());
    }
    if (object instanceof Thread thread
        && type.name().equals("java.lang.VirtualThread")
        && thread.isAlive()) {
      graph.setRunning(number);
      if (virtualThreads.size() < LiveHeap.MOST_VIRTUAL_THREADS_READ) {
        virtualThreads.add(new Pending(thread, number, 0));
      }
    }
    return number;
  }

  private boolean isOurs(Object object, LiveClass type) {
    return type.isOurs
        || object == LiveHeap.OURS
        || (object instanceof Class<?> loaded
            && !loaded.isPrimitive()
            && classes.of(loaded).isOurs);
  }

  private static boolean refersToOthers(Object object, LiveClass type) {
    if (object instanceof String) {
      return RawAccess.reference(object, type.offsets[0]) instanceof byte[] text
          && !LiveGraph.isFolded(text);
    }
    return object instanceof Object[] array ? array.length > 0 : type.offsets.length > 0;
  }

  private boolean isNewSibling(Object object, LiveClass type, Object target) {
    return target.getClass() == object.getClass() && graph.find(target, type) == HeapGraph.NONE;
  }
}
