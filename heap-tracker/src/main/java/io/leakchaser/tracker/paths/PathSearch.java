package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.graph.Root;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Searches breadth first from statics, then from threads' fields, then from stacks and JNI. */
public final class PathSearch implements ReferenceVisitor {
  /** Weak entries that keep each other's keys die one round after another. */
  private static final int MOST_ROUNDS = 8;

  /** Which cleared references count as alive, because their holder has failed to drop them. */
  private enum Kept {
    NONE,
    ENQUEUED,
    ALL
  }

  /** The references that are followed only where no other path leads to their target. */
  public interface LastResort {
    boolean includes(PathTree tree, int object, int field, int target);
  }

  private final Kept kept;
  private final HeapGraph graph;
  private final Roles roles;
  private final PathTree tree;

  /** References whose referent an earlier round did not reach. */
  private final BitSet orphaned = new BitSet();

  private final BitSet threads = new BitSet();
  private final BitSet references = new BitSet();

  /** The ranks of the phantom references that have been reached. They are followed last. */
  private final BitSet cleaners = new BitSet();

  /** The ranks of the objects that have such a reference. */
  private final BitSet postponed = new BitSet();

  /**
   * The ranks of the finalizers that wait in their queue. What they keep is dead, but is counted.
   */
  private final BitSet backlog = new BitSet();

  private @Nullable LastResort lastResort;
  private final Map<Integer, Integer> endsOfLists = new HashMap<>();
  private final Payload payload = new Payload();
  private int expanded;
  private int currentRank;
  private int current;
  private boolean currentIsDead;
  private boolean currentIsPhantom;

  private PathSearch(HeapGraph graph, Roles roles, Kept kept) {
    this.kept = kept;
    this.graph = graph;
    this.roles = roles;
    tree = new PathTree(graph);
  }

  /** The search goes on until nothing more could change for the objects that matter. */
  public static PathTree run(
      HeapGraph graph, Roles roles, BitSet thatMatter, @Nullable LastResort lastResort) {
    return run(graph, roles, thatMatter, Kept.NONE, lastResort);
  }

  /** Also follows the entries that were dead before the dump's own collection. */
  static PathTree runThroughUnpurged(HeapGraph graph, Roles roles, BitSet thatMatter) {
    return run(graph, roles, thatMatter, Kept.ENQUEUED, null);
  }

  /** Follows every strong reference. The first counts of a run wait for it, so it has no lambda. */
  static PathTree runThroughAll(HeapGraph graph, Roles roles) {
    PathSearch search = new PathSearch(graph, roles, Kept.ALL);
    search.search();
    return search.tree;
  }

  private static PathTree run(
      HeapGraph graph, Roles roles, BitSet thatMatter, Kept kept, @Nullable LastResort lastResort) {
    PathSearch search = new PathSearch(graph, roles, kept);
    int round = 0;
    do {
      search.lastResort = lastResort;
      search.search();
    } while (++round < MOST_ROUNDS && search.findOrphans(thatMatter));

    return search.tree;
  }

  private void search() {
    tree.clear();
    references.clear();
    cleaners.clear();
    postponed.clear();
    backlog.clear();
    endsOfLists.clear();
    expanded = 0;
    // A running thread is a root of its own, although its group refers to it too.
    for (Root root : graph.roots()) {
      if (root.kind() == Root.Kind.THREAD) {
        threads.set(root.object());
      }
    }
    // The application's classes go first, to win ties.
    addPermanentClasses(false);
    addPermanentClasses(true);
    expand();
    addRoots(Root.Kind.THREAD, Root.Kind.THREAD);
    addClassValues();
    addRoots(Root.Kind.SYSTEM_CLASS, Root.Kind.JNI_GLOBAL);
    addLocals(false);
    addLocals(true);
    addRoots(Root.Kind.MONITOR, Root.Kind.OTHER);
    lastResort = null;
    visitLate(postponed);
    // A cleaner's action shares an object's parts, and must not pass for their holder.
    visitLate(cleaners);
    addBacklog();
  }

  private void addBacklog() {
    for (int rank = backlog.nextSetBit(0); rank >= 0; rank = backlog.nextSetBit(rank + 1)) {
      int finalizer = tree.at(rank - 1);
      int waiting = referent(finalizer);
      if (waiting != HeapGraph.NONE && !tree.isReached(waiting)) {
        tree.add(
            waiting,
            rank,
            Objects.requireNonNull(graph.classOf(finalizer).field("referent", false)).number());
      }
    }
    expand();
  }

  private void visitLate(BitSet ranks) {
    for (int rank = ranks.nextSetBit(0); rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
      visitAll(rank, roles.isPhantom(tree.at(rank - 1)));
      expand();
    }
  }

  private void addPermanentClasses(boolean ofJdk) {
    List<HeapClass> permanent = new ArrayList<>();
    for (HeapClass type : graph.classes()) {
      if (type.object() != HeapGraph.NONE
          && roles.isLoadedByJdk(type) == ofJdk
          && roles.isPermanent(type)) {
        permanent.add(type);
      }
    }
    if (!ofJdk) {
      // Of two statics with the same object, the same one must be the holder in every run.
      permanent.sort(new ByName());
    }
    for (HeapClass type : permanent) {
      addRoot(type.object());
    }
  }

  private static final class ByName implements Comparator<HeapClass> {
    @Override
    public int compare(HeapClass one, HeapClass other) {
      return one.name().compareTo(other.name());
    }
  }

  private void addRoots(Root.Kind kind, Root.Kind other) {
    for (Root root : graph.roots()) {
      if ((root.kind() == kind || root.kind() == other) && !tree.isReached(root.object())) {
        tree.roots.put(root.object(), root);
        addRoot(root.object());
      }
    }
    expand();
  }

  /**
   * The outermost frames first, and the application's before the JDK's. An inner frame that is at
   * work on a list has the shorter path to it, but only in passing.
   */
  private void addLocals(boolean ofJdk) {
    List<Root> roots = graph.roots();
    int end = roots.size();
    for (int i = end - 1; i >= 0; i--) {
      if (i == 0 || !Objects.equals(roots.get(i).method(), roots.get(i - 1).method())) {
        // So has a frame that has just read the list from the field of another variable.
        addLocals(roots.subList(i, end), ofJdk, false);
        addLocals(roots.subList(i, end), ofJdk, true);
        end = i;
      }
    }
  }

  private void addLocals(List<Root> ofAMethod, boolean ofJdk, boolean containers) {
    for (int i = ofAMethod.size() - 1; i >= 0; i--) {
      Root root = ofAMethod.get(i);
      if (root.kind() == Root.Kind.LOCAL
          && !tree.isReached(root.object())
          && containers == (roles.isCollection(root.object()) || roles.isPlumbing(root.object()))
          && ofJdk == (root.method() == null || FrameStrings.isJdk(root.method()))
          // The agent's threads handle the application's classes, but only in passing.
          && !roles.isOurs(root.thread())) {
        tree.roots.put(root.object(), root);
        tree.add(
            root.object(),
            tree.isReached(root.thread()) ? tree.rank(root.thread()) : 0,
            PathTree.LOCAL);
      }
    }
    expand();
  }

  /** A dump has no edge from a class to its ClassValue map. */
  private void addClassValues() {
    BitSet maps = new BitSet();
    for (HeapClass type : graph.classes()) {
      if (kept != Kept.ALL && type.name().equals("java.lang.ClassValue$ClassValueMap")) {
        maps.set(type.index());
      }
    }
    for (int object = 0; !maps.isEmpty() && object < graph.size(); object++) {
      if (!tree.isReached(object) && maps.get(graph.classOf(object).index())) {
        addRoot(object);
      }
    }
    expand();
  }

  private void addRoot(int object) {
    if (!tree.isReached(object)) {
      tree.add(object, 0, PathTree.NO_EDGE);
    }
  }

  private void expand() {
    while (expanded < tree.size()) {
      int object = tree.at(expanded++);
      if (!roles.isReference(object)) {
        visitAll(expanded, false);
      } else if (roles.isOurs(object)) {
        // The agent's records lead to nothing that the application holds.
        tree.branchingOut.set(object);
      } else if (roles.isPhantom(object)) {
        cleaners.set(expanded);
      } else {
        visitAll(expanded, true);
      }
    }
  }

  private void visitAll(int rank, boolean isReference) {
    currentRank = rank;
    current = tree.at(rank - 1);
    currentIsPhantom = isReference && roles.isPhantom(current);
    currentIsDead = kept != Kept.ALL && isDead(current);
    if (currentIsDead) {
      tree.dead.set(current);
    } else if (kept != Kept.ALL && isReference && referent(current) != HeapGraph.NONE) {
      references.set(current);
    }
    graph.forEachReference(current, this);
  }

  @Override
  public void visit(int field, int target) {
    if (!tree.isReached(target)
        && !roles.isWeak(field)
        && !threads.get(target)
        && (!currentIsDead || isLinkToNeighbour(field, target))) {
      if (lastResort != null && lastResort.includes(tree, current, field, target)) {
        postponed.set(currentRank);
        return;
      }
      tree.add(
          target,
          currentIsPhantom && roles.isPhantom(target) ? endOfList(target) : currentRank,
          field);
    } else if (field != HeapGraph.CLASS) {
      tree.branchingOut.set(current);
      if (kept != Kept.NONE
          && roles.isWeak(field)
          && roles.isFinalizer(current)
          && isEnqueued(current)) {
        backlog.set(currentRank);
      }
    }
  }

  /**
   * The rank from which the next of a cleaner's list hangs. An object's own cleanable links to
   * those of strangers, which the list holds, and not that object.
   */
  private int endOfList(int cleanable) {
    HeapClass type = graph.classOf(cleanable);
    // A walk may not have copied the next one's fields.
    int head =
        type.name().equals("jdk.internal.ref.Cleaner") && type.object() != HeapGraph.NONE
            ? graph.reference(type.object(), "first")
            : graph.reference(current, "list");
    if (head == HeapGraph.NONE || !tree.isReached(head)) {
      return currentRank;
    }
    Integer end = endsOfLists.put(head, tree.size() + 1);
    return end == null ? tree.rank(head) : end;
  }

  private boolean isLinkToNeighbour(int field, int target) {
    return !roles.isKeyOrValue(field)
        && (roles.isReference(target) || roles.hasKeyAndValue(target));
  }

  private boolean isDead(int object) {
    if (roles.isReference(object)) {
      return isDeadReference(object);
    }
    if (!roles.hasKeyAndValue(object)) {
      return false;
    }
    payload.awaitsPurge = false;
    graph.forEachReference(object, payload);
    return payload.awaitsPurge;
  }

  /** Looks at an entry's key and value. */
  private final class Payload implements ReferenceVisitor {
    boolean awaitsPurge;

    @Override
    public void visit(int field, int target) {
      awaitsPurge |= roles.isKeyOrValue(field) && awaitsPurge(target);
    }
  }

  private boolean isDeadReference(int reference) {
    if (referent(reference) != HeapGraph.NONE) {
      return orphaned.get(reference);
    }
    return kept == Kept.NONE || (kept == Kept.ENQUEUED && !isEnqueued(reference));
  }

  /** With no queue, nothing will tell the map to drop the entry, which is then a leak like any. */
  private boolean awaitsPurge(int object) {
    return object != HeapGraph.NONE
        && roles.isReference(object)
        && isDeadReference(object)
        && hasQueue(object);
  }

  private boolean hasQueue(int reference) {
    return !isPlaceholder(graph.reference(reference, "queue")) || isEnqueued(reference);
  }

  /** The JDK marks a reference that has no queue, or is in its queue, with one of two constants. */
  private boolean isPlaceholder(int queue) {
    return queue != HeapGraph.NONE && graph.classOf(queue).name().endsWith("ReferenceQueue$Null");
  }

  private boolean isEnqueued(int reference) {
    int queue = graph.reference(reference, "queue");
    if (!isPlaceholder(queue)) {
      return false;
    }
    HeapClass queues = Objects.requireNonNull(graph.classOf(queue).superclass());
    return graph.reference(queues.object(), "ENQUEUED") == queue;
  }

  private int referent(int reference) {
    return graph.reference(reference, "referent");
  }

  /** Notes the references whose referent is not alive, and tells whether that changes anything. */
  private boolean findOrphans(BitSet thatMatter) {
    BitSet doomed = new BitSet();
    BitSet referents = new BitSet();
    references.stream()
        .forEach(
            reference -> {
              referents.set(referent(reference));
              if (!tree.isReached(referent(reference))) {
                orphaned.set(reference);
                doomed.set(reference);
                int parent = tree.parent(reference);
                if (parent != HeapGraph.NONE && isDead(parent) && !tree.dead.get(parent)) {
                  doomed.set(parent);
                }
              }
            });
    tree.addDescendants(doomed);
    return doomed.intersects(thatMatter) || doomed.intersects(referents);
  }
}
