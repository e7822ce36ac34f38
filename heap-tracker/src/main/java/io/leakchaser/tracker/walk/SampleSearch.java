package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapGraph;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Looks for tracked objects in the parts of wide arrays and long chains that a walk had no room to
 * copy. It marks nothing, since what hangs from an element is mostly a small tree, and it copies
 * only the elements that lead to a tracked object.
 */
final class SampleSearch {
  private static final int MOST_OBJECTS_OF_AN_ELEMENT = 48;
  private static final int FILTER_BITS = 1 << 22;

  private final LiveGraph graph;
  private final Predicate<Object> isOurs;

  /** By identity hash. A false hit only copies one element more. */
  private final BitSet tracked = new BitSet(FILTER_BITS);

  // What hangs from the element at hand, breadth first.
  private final @Nullable Object[] found = new Object[MOST_OBJECTS_OF_AN_ELEMENT];
  private int foundCount;
  private long visits;

  SampleSearch(LiveGraph graph, List<? extends Reference<?>> samples, Predicate<Object> isOurs) {
    this.graph = graph;
    this.isOurs = isOurs;
    for (Reference<?> sample : samples) {
      Object object = sample.get();
      if (object != null) {
        tracked.set(System.identityHashCode(object) % FILTER_BITS);
      }
    }
  }

  boolean mayBeTracked(Object object) {
    int hash = IdentityHashes.peek(object);
    return hash != IdentityHashes.NONE && tracked.get(hash % FILTER_BITS);
  }

  long visits() {
    return visits;
  }

  /**
   * Copies the element and what hangs from it, if that has a tracked object or is copied.
   *
   * @param edge how the copy is to refer to it: as an element, or by a chain's field
   * @return its number, or NONE if it was left out
   */
  int copyIfTracked(int parent, int edge, Object element) {
    foundCount = 0;
    note(element);
    boolean hit = false;
    for (int i = 0; i < foundCount; i++) {
      Object object = Objects.requireNonNull(found[i]);
      hit |= mayBeTracked(object);
      forEachChild(
          object,
          (field, child) -> {
            if (!isSibling(object, field, child, edge)) {
              note(child);
            }
          });
    }
    visits += 1 + foundCount;
    if (hit) {
      copyFound();
    }
    int number = graph.objects.find(element);
    if (number != HeapGraph.NONE) {
      graph.addEdge(edge, number);
      graph.endRun(parent);
    }
    Arrays.fill(found, 0, foundCount, null);
    return number;
  }

  /**
   * Goes on along a chain from its last copied link. In the copy, each link that leads to a tracked
   * object follows the one before directly.
   */
  void searchChain(int lastCopied, BooleanSupplier mayGoOn) {
    Object link = graph.object(lastCopied);
    for (int field : graph.liveClassOf(lastCopied).references) {
      Class<?> links = ((LiveClass) graph.field(field).declarer()).type;
      long offset = graph.classes.offset(field);
      int parent = lastCopied;
      for (Object next = RawAccess.reference(link, offset);
          next != null
              && links.isInstance(next)
              && graph.objects.find(next) == HeapGraph.NONE
              && mayGoOn.getAsBoolean();
          next = RawAccess.reference(next, offset)) {
        int copied = copyIfTracked(parent, field, next);
        parent = copied == HeapGraph.NONE ? parent : copied;
      }
    }
  }

  /**
   * A cache's entries link to their neighbours, which are elements themselves. A bucket's are not.
   */
  private boolean isSibling(Object parent, int field, Object child, int edge) {
    if (field == HeapGraph.ELEMENT) {
      return false;
    }
    boolean inBucket = edge == HeapGraph.ELEMENT && graph.field(field).name().equals("next");
    return field == edge || (child.getClass() == parent.getClass() && !inBucket);
  }

  private void note(Object object) {
    if (foundCount == found.length
        || object instanceof Class
        || graph.objects.find(object) != HeapGraph.NONE
        || isOurs.test(object)) {
      return;
    }
    for (int i = 0; i < foundCount; i++) {
      if (found[i] == object) {
        return;
      }
    }
    found[foundCount++] = object;
  }

  private void copyFound() {
    for (int i = 0; i < foundCount; i++) {
      graph.add(Objects.requireNonNull(found[i]));
    }
    for (int i = 0; i < foundCount; i++) {
      Object object = Objects.requireNonNull(found[i]);
      forEachChild(
          object,
          (field, child) -> {
            int target = graph.objects.find(child);
            if (target != HeapGraph.NONE) {
              graph.addEdge(field, target);
            }
          });
      graph.endRun(graph.objects.find(object));
    }
  }

  private interface ChildVisitor {
    void visit(int field, Object child);
  }

  private void forEachChild(Object object, ChildVisitor visitor) {
    if (object instanceof Object[] elements) {
      for (int i = 0; i < Math.min(elements.length, MOST_OBJECTS_OF_AN_ELEMENT); i++) {
        Object element = elements[i];
        if (element != null) {
          visitor.visit(HeapGraph.ELEMENT, element);
        }
      }
      return;
    }
    for (int field : graph.classes.ofInstance(object).references) {
      Object child = RawAccess.reference(object, graph.classes.offset(field));
      if (child != null) {
        visitor.visit(field, child);
      }
    }
  }
}
