package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapGraph;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies what weak references refer to, reading as few of them as it can. Reading a referent keeps
 * it through a concurrent collection, which an application that waits for its cleaner cannot
 * afford.
 */
final class Referents {
  /** A referent is looked for this far below its reference or entry, among so many objects. */
  private static final int DEEPEST = 4;

  private static final int MOST_SEARCHED = 64;
  private static final int MOST_READ = 1 << 14;

  /** Of the references in a list, which has no first entries, one in so many is looked at. */
  private static final int ONE_IN = 16;

  static final long NEXT_IN_QUEUE = RawAccess.UNSAFE.objectFieldOffset(Reference.class, "next");

  private final Walk walk;
  private final int field;
  private final List<Pending> references = new ArrayList<>();
  private final List<WeakReference<Object>> found = new ArrayList<>();
  private int searched;
  private @Nullable Method readsFinalizer;

  Referents(Walk walk) {
    this.walk = walk;
    LiveClass weak = walk.graph.classes.ofInstance(new WeakReference<>(null));
    field = Objects.requireNonNull(weak.field("referent", false)).number();
  }

  /** Adds the edge to the referent, or notes the reference for {@link #addEdges}. */
  void note(Pending pending, Reference<?> reference) {
    if (reference.refersTo(null)) {
      return;
    }
    LiveClass type = walk.graph.liveClassOf(pending.number);
    if (type.name().equals("java.lang.ref.Finalizer")
        && walk.link(pending, field, waitingIn(reference), 0, 0) != HeapGraph.NONE) {
      return;
    }
    boolean probed = (pending.flags & Pending.PROBED) != 0;
    // No other class's get() is sure to be the JDK's own.
    boolean readable =
        type.name().equals("java.lang.ThreadLocal$ThreadLocalMap$Entry")
            || (probed && type.name().equals("java.util.WeakHashMap$Entry"));
    if (readable && references.size() < MOST_READ) {
      references.add(new Pending(reference, pending.number, 0));
      found.add(references.get(references.size() - 1));
      return;
    }
    if (probed || type.copied % ONE_IN == 1) {
      remember(reference, pending.number, reference);
    }
    walk.graph.addEdge(field, LiveGraph.UNREACHED);
  }

  /** Null unless the finalizer is in its queue, which makes its referent a strong one. */
  private @Nullable Object waitingIn(Reference<?> finalizer) {
    if (RawAccess.reference(finalizer, NEXT_IN_QUEUE) == null) {
      return null;
    }
    try {
      if (readsFinalizer == null) {
        readsFinalizer = Reference.class.getDeclaredMethod("getFromInactiveFinalReference");
        readsFinalizer.setAccessible(true);
      }
      return readsFinalizer.invoke(finalizer);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "This JDK keeps what waits for a finalizer in an unknown way", e);
    }
  }

  /** Looks for a weak key's referent in the rest of its entry. */
  void searchEntry(Reference<?> key, Object entry) {
    int number = walk.graph.find(key, walk.graph.classes.of(key.getClass()));
    if (number != HeapGraph.NONE && !key.refersTo(null)) {
      remember(key, number, entry);
    }
  }

  /**
   * An entry whose value refers to its key keeps itself, and that shows without reading the key.
   */
  private void remember(Reference<?> reference, int number, Object entry) {
    searched = 0;
    Object referent = references.size() < MOST_READ ? search(reference, entry, DEEPEST) : null;
    if (referent != null) {
      references.add(new Pending(reference, number, 0));
      found.add(new WeakReference<>(referent));
    }
  }

  @SuppressWarnings("unchecked") // It only compares.
  private @Nullable Object search(Reference<?> reference, Object object, int depth) {
    if (((Reference<Object>) reference).refersTo(object)) {
      return object;
    }
    int[] offsets =
        depth == 0 ? LiveClass.NO_FIELDS : walk.graph.classes.ofInstance(object).offsets;
    Object referent = null;
    for (int i = 0; i < offsets.length && referent == null && searched < MOST_SEARCHED; i++) {
      Object child = RawAccess.reference(object, offsets[i]);
      if (child != null
          && child.getClass() != object.getClass()
          && !(child instanceof Reference || child instanceof ReferenceQueue)) {
        searched++;
        referent = search(reference, child, depth - 1);
      }
    }
    return referent;
  }

  /** Last, so that no object is copied only because a weak reference refers to it. */
  void addEdges() {
    LiveGraph graph = walk.graph;
    for (int i = 0; i < references.size(); i++) {
      Pending reference = references.get(i);
      int target =
          graph.referentOf(
              found.get(i) == reference ? (Reference<?>) reference.get() : found.get(i));
      graph.addEdge(field, Math.max(LiveGraph.UNREACHED, target));
      graph.endRun(reference.number);
    }
  }
}
