package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.graph.Root;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Searches breadth first from statics, then from threads' fields, then from stacks and JNI. */
public final class PathSearch {
  /** Weak entries that keep each other's keys die one round after another. */
  private static final int MOST_ROUNDS = 8;

  /** Which cleared references count as alive, because their holder has failed to drop them. */
  private enum Kept {
    NONE,
    ENQUEUED,
    ALL
  }

  private final Kept kept;
  private final HeapGraph graph;
  private final Roles roles;
  private final PathTree tree;

  /** References whose referent an earlier round did not reach. */
  private final BitSet orphaned = new BitSet();

  private final BitSet isReference = new BitSet();
  private final BitSet threads = new BitSet();
  private final BitSet references = new BitSet();
  private final ReferenceVisitor follow = this::follow;
  private final ReferenceVisitor notePayload = this::notePayload;
  private int expanded;

  private int current;
  private boolean currentIsDead;
  private boolean mayBeDead;

  private PathSearch(HeapGraph graph, Roles roles, Kept kept) {
    this.kept = kept;
    this.graph = graph;
    this.roles = roles;
    tree = new PathTree(graph);
    for (int object = 0; object < graph.size(); object++) {
      if (roles.isReference(object)) {
        isReference.set(object);
      }
    }
  }

  /** The search goes on until nothing more could change for the objects that matter. */
  public static PathTree run(HeapGraph graph, Roles roles, BitSet thatMatter) {
    return run(graph, roles, thatMatter, Kept.NONE);
  }

  /**
   * For a dump that a user brings: also follows the entries that were dead before its collection.
   */
  public static PathTree runThroughUnpurged(HeapGraph graph, Roles roles, BitSet thatMatter) {
    return run(graph, roles, thatMatter, Kept.ENQUEUED);
  }

  /** For the live heap, where all that is cleared was cleared by the application's collections. */
  public static PathTree runThroughCleared(HeapGraph graph, Roles roles, BitSet thatMatter) {
    return run(graph, roles, thatMatter, Kept.ALL);
  }

  private static PathTree run(HeapGraph graph, Roles roles, BitSet thatMatter, Kept kept) {
    PathSearch search = new PathSearch(graph, roles, kept);
    int round = 0;
    do {
      search.search();
    } while (++round < MOST_ROUNDS && search.findOrphans(thatMatter));
    search.tree.addDescendants(search.tree.cleared);
    return search.tree;
  }

  private void search() {
    tree.clear();
    references.clear();
    expanded = 0;
    List<Root> roots = graph.roots();
    // A running thread is a root of its own, although its group refers to it too.
    roots.stream().filter(r -> r.kind() == Root.Kind.THREAD).forEach(r -> threads.set(r.object()));

    // The application's classes go first, to win ties.
    graph.classes().stream()
        .filter(roles::isPermanent)
        .sorted(Comparator.comparing(roles::isJdk))
        .forEach(type -> addRoot(type.object()));
    expand();
    addRoots(roots, Set.of(Root.Kind.THREAD));
    addClassValues();
    addRoots(roots, Set.of(Root.Kind.SYSTEM_CLASS, Root.Kind.JNI_GLOBAL));
    addRoots(roots, Set.of(Root.Kind.LOCAL));
    addRoots(roots, Set.of(Root.Kind.MONITOR, Root.Kind.OTHER));
  }

  private void addRoots(List<Root> roots, Set<Root.Kind> kinds) {
    for (Root root : roots) {
      if (kinds.contains(root.kind()) && !tree.isReached(root.object()) && !isLocalOfOurs(root)) {
        tree.roots.put(root.object(), root);
        if (root.kind() == Root.Kind.LOCAL) {
          int thread = tree.isReached(root.thread()) ? tree.rank(root.thread()) : 0;
          tree.add(root.object(), thread, PathTree.LOCAL);
        } else {
          addRoot(root.object());
        }
      }
    }
    expand();
  }

  /** The agent's threads handle the application's classes, but only in passing. */
  private boolean isLocalOfOurs(Root root) {
    return root.kind() == Root.Kind.LOCAL && roles.isThreadOfOurs(root.thread());
  }

  /** A dump has no edge from a class to its ClassValue map. */
  private void addClassValues() {
    BitSet maps = new BitSet();
    graph.classes().stream()
        .filter(type -> type.name().equals("java.lang.ClassValue$ClassValueMap"))
        .forEach(type -> maps.set(type.index()));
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
    int prefetched = expanded;
    while (expanded < tree.size()) {
      if (expanded == prefetched) {
        prefetched = tree.prefetchFrom(expanded);
      }
      current = tree.at(expanded++);
      if (roles.isRecordOfOurs(current)) {
        tree.branchingOut.set(current);
      } else {
        expandCurrent();
      }
    }
  }

  private void expandCurrent() {
    mayBeDead = isReference.get(current);
    if (!mayBeDead && roles.hasKeyAndValue(current)) {
      graph.forEachReference(current, notePayload);
    }
    currentIsDead = mayBeDead && isDead(current);
    if (currentIsDead) {
      tree.dead.set(current);
    } else if (isReference.get(current)) {
      (referent(current) == HeapGraph.NONE ? tree.cleared : references).set(current);
    } else if (mayBeDead && kept != Kept.NONE && hasClearedPayload(current)) {
      tree.cleared.set(current);
    }
    graph.forEachReference(current, follow);
  }

  private void notePayload(int field, int target) {
    mayBeDead |= roles.isKeyOrValue(field) && isReference.get(target);
  }

  private void follow(int field, int target) {
    if (!tree.isReached(target)
        && !roles.isWeak(field)
        && !threads.get(target)
        && (!currentIsDead || isLinkToNeighbour(field, target))) {
      tree.add(target, expanded, field);
    } else if (field != HeapGraph.CLASS) {
      tree.branchingOut.set(current);
    }
  }

  private boolean isLinkToNeighbour(int field, int target) {
    return !roles.isKeyOrValue(field)
        && (roles.isReference(target) || roles.hasKeyAndValue(target));
  }

  private boolean isDead(int object) {
    if (roles.isReference(object)) {
      return isDeadReference(object);
    }
    return roles.hasKeyAndValue(object)
        && (awaitsPurge(graph.reference(object, "key"))
            || awaitsPurge(graph.reference(object, "value"))
            || awaitsPurge(graph.reference(object, "val")));
  }

  private boolean isDeadReference(int reference) {
    if (referent(reference) != HeapGraph.NONE) {
      return orphaned.get(reference);
    }
    return kept == Kept.NONE || (kept == Kept.ENQUEUED && !isEnqueued(reference));
  }

  private boolean hasClearedPayload(int entry) {
    return Stream.of("key", "value", "val")
        .mapToInt(field -> graph.reference(entry, field))
        .anyMatch(
            object ->
                object != HeapGraph.NONE
                    && isReference.get(object)
                    && referent(object) == HeapGraph.NONE);
  }

  /** With no queue, nothing will tell the map to drop the entry, which is then a leak like any. */
  private boolean awaitsPurge(int object) {
    return object != HeapGraph.NONE
        && roles.isReference(object)
        && isDeadReference(object)
        && hasQueue(object);
  }

  /** Such a key or value counts as alive once it is cleared, so it must do so until then too. */
  private boolean staysWithItsEntry(int reference) {
    return kept == Kept.ALL && roles.isKeyOrValue(tree.edge(reference)) && !hasQueue(reference);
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
    HeapField enqueued = queues.field("ENQUEUED");
    return enqueued != null && graph.reference(queues.object(), enqueued) == queue;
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
              if (!tree.isReached(referent(reference)) && !staysWithItsEntry(reference)) {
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
