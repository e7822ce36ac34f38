package io.leakchaser.tracker.bounds;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the bounded container, if any, of which a holder's objects are the entries. */
public final class Bounds {
  /** From an entry up to its container, through nodes, tables and segments. */
  private static final int MOST_STEPS_TO_CONTAINER = 16;

  private static final int MOST_STEPS_TO_POOL = 4;

  /** A loader locks each name that it is asked for, and frameworks try some that do not exist. */
  private static final int ENTRIES_FOR_EACH_CLASS = 4;

  private static final Pattern LIMIT_NAME = Pattern.compile("(?i).*(max|limit|capacity|size).*");

  private static final Set<String> VALUE_FIELDS = Set.of("value", "val", "referent");
  private static final int MOST_MEMBERS_FOLLOWED = 20_000;

  private record Container(int object, Bound bound) {}

  private final PathTree tree;
  private final HeapGraph graph;
  private final Roles roles;

  public Bounds(PathTree tree, Roles roles) {
    this.tree = tree;
    this.roles = roles;
    graph = tree.graph();
  }

  /**
   * The bound on all of a holder's members. Several containers may share them, as a cache manager's
   * caches or a pool's queues do, and their limits then add up.
   */
  public @Nullable Bound of(Holding holding, int example, BitSet members) {
    Bound ofOne = of(holding, example);
    if (ofOne == null
        || ofOne.kind() == Bound.Kind.LOADED_CLASSES
        || !ofOne.isExceededBy(members.cardinality())) {
      return ofOne;
    }
    Map<Integer, Long> limits = new HashMap<>();
    members.stream()
        .limit(MOST_MEMBERS_FOLLOWED)
        .mapToObj(this::containerOf)
        .filter(Objects::nonNull)
        .forEach(
            container -> limits.put(container.object(), Math.max(0, container.bound().limit())));
    long sum = limits.values().stream().mapToLong(Long::longValue).sum();
    return new Bound(ofOne.kind(), Math.max(sum, ofOne.limit()), ofOne.className(), ofOne.field());
  }

  /** The member is one of the objects that the holding piles up. */
  public @Nullable Bound of(Holding holding, int member) {
    if (BoundedContainers.IN_STEP_WITH_CLASSES.stream().anyMatch(holding.holder()::startsWith)) {
      return new Bound(
          Bound.Kind.LOADED_CLASSES, (long) ENTRIES_FOR_EACH_CLASS * graph.classes().size());
    }
    Container container = containerOf(member);
    return container == null
            || (container.bound().kind() == Bound.Kind.EXPIRY && neverExpires(member))
        ? null
        : container.bound();
  }

  private @Nullable Container containerOf(int member) {
    List<HeapClass> between = new ArrayList<>();
    int collections = 0;
    boolean inCollection = false;
    int at = tree.parent(member);
    while (at != HeapGraph.NONE && between.size() < MOST_STEPS_TO_CONTAINER) {
      boolean collection = roles.isCollection(at);
      Bound bound = boundOf(at, between, collections);
      if (bound != null) {
        return new Container(at, bound);
      }
      if (collection && isValueOfAnEntry(at)) {
        return null;
      }
      collections += collection && !inCollection ? 1 : 0;
      inCollection = collection;
      // A cache's entries link to one another, and a path may run along many of them.
      if (!between.contains(graph.classOf(at))) {
        between.add(graph.classOf(at));
      }
      at = tree.parent(at);
    }
    return null;
  }

  /** A bound on entries says nothing of a list that grows inside one entry. */
  private boolean isValueOfAnEntry(int object) {
    return tree.edge(object) >= 0 && VALUE_FIELDS.contains(graph.field(tree.edge(object)).name());
  }

  private @Nullable Bound boundOf(int container, List<HeapClass> between, int collections) {
    Fields fields = new Fields(graph, container);
    for (BoundedContainers.Row row : BoundedContainers.ROWS) {
      HeapClass declarer = fields.declarer(row.nameEnd());
      if (declarer != null) {
        int ownCollections = roles.isJdk(declarer) ? 0 : 1;
        return collections <= ownCollections && isMachineryOf(declarer, between)
            ? row.reader().apply(fields)
            : null;
      }
    }
    HeapClass type = graph.classOf(container);
    HeapClass linked = fields.declarer("java.util.LinkedHashMap");
    return linked != null && linked != type && collections == 0 && isMachineryOf(linked, between)
        ? new Bound(Bound.Kind.EVICTS_ELDEST, statedLimit(fields, linked), type.name(), null)
        : null;
  }

  private boolean isMachineryOf(HeapClass container, List<HeapClass> between) {
    String[] parts = container.name().split("\\.", -1);
    String library = parts.length < 3 ? container.name() : parts[0] + "." + parts[1] + ".";
    return between.stream()
        .allMatch(type -> roles.isJdk(type) || type.isArray() || type.name().startsWith(library));
  }

  /** The limit is often a constant in the code, which a graph does not show. */
  private long statedLimit(Fields map, HeapClass linkedHashMap) {
    long limit = Bound.NO_LIMIT;
    for (HeapClass type = graph.classOf(map.object());
        type != null && type != linkedHashMap;
        type = type.superclass()) {
      for (HeapField field : type.fields()) {
        if (LIMIT_NAME.matcher(field.name()).matches() && map.number(field.name()) > 1) {
          limit = Math.max(limit, map.number(field.name()));
        }
      }
    }
    return limit;
  }

  private boolean neverExpires(int member) {
    Fields session = new Fields(graph, member);
    return BoundedContainers.SESSION_TIMEOUTS.stream()
        .anyMatch(field -> session.has(field) && session.number(field) <= 0);
  }

  /** The bound on threads, if these two belong to one pool that has a limit. */
  public @Nullable Bound ofThreads(int one, int other) {
    int pool = poolOf(one, MOST_STEPS_TO_POOL);
    Bound bound =
        pool == HeapGraph.NONE || pool != poolOf(other, MOST_STEPS_TO_POOL)
            ? null
            : BoundedContainers.entries(poolLimit(pool));
    return bound == null ? null : new Bound(Bound.Kind.THREAD_POOL, bound.limit());
  }

  /** The pool that a thread works for, or NONE. */
  public int poolOf(int thread) {
    return poolOf(thread, MOST_STEPS_TO_POOL);
  }

  /** Follows the fields that lead from a thread to its task, and from that to its outer object. */
  private int poolOf(int object, int steps) {
    if (object == HeapGraph.NONE || poolLimit(object) > 0) {
      return object;
    }
    return Stream.of("holder", "task", "target", "wrappedRunnable", "this$0")
        .filter(field -> steps > 0)
        .mapToInt(field -> poolOf(new Fields(graph, object).at(field).object(), steps - 1))
        .max()
        .orElse(HeapGraph.NONE);
  }

  private long poolLimit(int pool) {
    return BoundedContainers.POOL_LIMITS.stream()
        .mapToLong(new Fields(graph, pool)::number)
        .max()
        .orElse(Fields.ABSENT);
  }
}
