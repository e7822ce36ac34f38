package io.leakchaser.tracker.code;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The way from above a pile's holder down to the collection that its objects are in. */
public abstract class Route implements HolderPath {
  /** Limits and their removals are looked for in the classes on so much of the way. */
  private static final int MOST_LINKS_ABOVE = 8;

  private static final List<String> SIZES = List.of("size", "count", "elementCount", "size0");

  private final List<Link> links = new ArrayList<>();

  /** The target of each link, as a number in the graph. */
  protected final List<Integer> objects = new ArrayList<>();

  private final int holder;

  /** The pile's holder must be a field. */
  protected Route(SearchedHeap heap, Pile pile) {
    PathTree tree = heap.tree();
    int target = pile.place().target();
    boolean isThreadLocal = tree.edge(target) == HeapGraph.ELEMENT;
    int held = isThreadLocal ? heap.graph().reference(target, "referent") : target;
    while (tree.parent(held) != HeapGraph.NONE
        && !heap.roles().canHold(tree.edge(held))
        && isThreadLocal) {
      held = tree.parent(held);
    }
    for (int at = held;
        at != HeapGraph.NONE && objects.size() <= MOST_LINKS_ABOVE;
        at = tree.isStatic(at) ? HeapGraph.NONE : tree.parent(at)) {
      objects.add(0, at);
    }
    holder = objects.size() - 1;
    int end = objects.size();
    for (int at = pile.place().example();
        at != target && at != HeapGraph.NONE;
        at = tree.parent(at)) {
      if ((objects.size() > end || (at != pile.place().example() && heap.roles().isCollection(at)))
          && !heap.roles().isPlumbing(at)) {
        objects.add(end, at);
      }
    }
    for (int object : objects) {
      int edge = tree.edge(object);
      boolean isField =
          edge >= 0 && (links.size() == holder || !heap.roles().isPlumbing(tree.parent(object)));
      HeapField field = isField ? heap.graph().field(edge) : null;
      links.add(
          new Link(
              field == null ? null : field.declarer().name(),
              field == null ? null : field.name(),
              heap.graph().classOf(object).name()));
    }
  }

  /** Whether there is a field whose code could be read. */
  public static boolean leadsTo(SearchedHeap heap, Pile pile) {
    int target = pile.place().target();
    return target != HeapGraph.NONE
        && pile.nature() != Pile.Nature.THREADS
        && pile.nature() != Pile.Nature.CLASSES
        && pile.nature() != Pile.Nature.FINALIZING
        && (heap.tree().edge(target) >= 0
            || (pile.nature() == Pile.Nature.THREAD_LOCAL
                && heap.tree().isAlive(heap.graph().reference(target, "referent"))));
  }

  protected abstract Fields fieldsOf(int link);

  protected abstract Fields staticsOf(String className);

  @Override
  public List<Link> links() {
    return links;
  }

  @Override
  public int holder() {
    return holder;
  }

  @Override
  public long entries() {
    Fields container = fieldsOf(links.size() - 1);
    return SIZES.stream()
        .mapToLong(name -> Math.max(container.number(name), container.at(name).number("value")))
        .max()
        .orElseThrow();
  }

  @Override
  public @Nullable Number number(int link, List<String> fields) {
    return follow(fieldsOf(link), fields);
  }

  @Override
  public @Nullable Number staticNumber(String className, List<String> fields) {
    return follow(staticsOf(className), fields);
  }

  private static @Nullable Number follow(Fields start, List<String> fields) {
    Fields at = start;
    for (String field : fields.subList(0, fields.size() - 1)) {
      at = at.at(field);
    }
    String last = fields.get(fields.size() - 1);
    return at.has(last) ? at.number(last) : null;
  }
}
