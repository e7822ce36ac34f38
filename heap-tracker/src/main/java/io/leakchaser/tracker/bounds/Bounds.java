package io.leakchaser.tracker.bounds;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the bounded container, if any, of which a holder's objects are the entries. */
public final class Bounds {
  /** From an entry up to its container, through nodes, tables and segments. */
  private static final int MOST_STEPS_TO_CONTAINER = 16;

  /** A loader locks each name that it is asked for, and frameworks try some that do not exist. */
  private static final int ENTRIES_FOR_EACH_CLASS = 4;

  private static final Pattern LIMIT_NAME = Pattern.compile("(?i).*(max|limit|capacity|size).*");

  private static final Set<String> VALUE_FIELDS = Set.of("value", "val", "referent");

  /** Of more containers than this, the examples show only some. */
  private static final int MOST_LIMITS_ADDED = 16;

  private static final int MOST_STEPS_BELOW_A_SLOT = 16;

  private record Container(int object, Bound bound) {}

  private final PathTree tree;
  private final HeapGraph graph;
  private final Roles roles;
  private final Map<Integer, Optional<Bound>> stated = new HashMap<>();

  public Bounds(SearchedHeap heap) {
    tree = heap.tree();
    roles = heap.roles();
    graph = heap.graph();
  }

  /** Null unless the JDK fills the holder as it loads and links classes. */
  public @Nullable Bound ofLinking(Holding holding) {
    return BoundedContainers.IN_STEP_WITH_CLASSES.stream().anyMatch(holding.holder()::startsWith)
        ? new Bound(
            Bound.Kind.LOADED_CLASSES, (long) ENTRIES_FOR_EACH_CLASS * graph.classes().size())
        : null;
  }

  /**
   * The bound on a holder's members. Several containers may share them, as a cache manager's caches
   * or a pool's queues do, and their limits then add up.
   *
   * @param examples an even sample of the members
   * @param gainedShare how much of them is new; bounded containers must be able to account for that
   */
  public @Nullable Bound of(Holding holding, List<Integer> examples, double gainedShare) {
    Bound ofLinking = ofLinking(holding);
    if (ofLinking != null) {
      return ofLinking;
    }
    List<Container> found =
        examples.stream().map(this::boundedContainerOf).filter(Objects::nonNull).toList();
    double share = (double) found.size() / examples.size();
    if (found.isEmpty() || 2 * share < gainedShare) {
      return null;
    }
    Map<Integer, Long> limits = new HashMap<>();
    found.forEach(container -> limits.put(container.object(), container.bound().limit()));
    Bound one = found.get(0).bound();
    long sum = limits.values().stream().mapToLong(Long::longValue).sum();
    boolean known = limits.size() <= MOST_LIMITS_ADDED && !limits.containsValue(Bound.NO_LIMIT);
    return new Bound(
        known || one.kind() != Bound.Kind.ENTRIES ? one.kind() : Bound.Kind.OTHER,
        known ? Math.round(share > 0.5 ? sum : sum / share) : Bound.NO_LIMIT,
        one.className(),
        one.field());
  }

  private @Nullable Container boundedContainerOf(int member) {
    Container container = containerOf(member);
    return container != null
            && container.bound().kind() == Bound.Kind.EXPIRY
            && BoundedContainers.neverExpires(graph.fields(member, tree))
        ? null
        : container;
  }

  /** A direct-mapped cache, or a ring in its first lap: each member has a slot of one array. */
  public @Nullable Bound ofFixedTable(Holding holding, int example, long count) {
    int table = HeapGraph.NONE;
    int steps = 0;
    for (int at = example; at != holding.target(); at = tree.parent(at)) {
      if (steps++ == MOST_STEPS_BELOW_A_SLOT || tree.parent(at) == HeapGraph.NONE) {
        return null;
      }
      table = tree.edge(at) == HeapGraph.ELEMENT ? tree.parent(at) : table;
    }
    if (table == HeapGraph.NONE
        || tree.edge(table) < 0
        || (roles.isJdk(graph.classOf(tree.parent(table)))
            && roles.isCollection(tree.parent(table)))) {
      return null;
    }
    int[] used = {0};
    graph.forEachReference(
        table, (field, element) -> used[0] += field == HeapGraph.ELEMENT ? 1 : 0);
    HeapField field = graph.field(tree.edge(table));
    long length = graph.fields(table, tree).length();
    // A slot that gathers objects, as a bucket does, has no bound.
    return length < 0 || count > Math.ceil(used[0] * graph.scale(table))
        ? null
        : new Bound(Bound.Kind.FIXED_TABLE, length, field.declarer().name(), field.name());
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
    HeapClass type = graph.classOf(container);
    if (roles.isPlumbing(type) && roles.isJdk(type)) {
      return null;
    }
    for (BoundedContainers.Row row : BoundedContainers.ROWS) {
      HeapClass declarer = type.endingIn(row.nameEnd());
      if (declarer != null) {
        int ownCollections = roles.isJdk(declarer) ? 0 : 1;
        return collections <= ownCollections && isMachineryOf(declarer, between)
            ? read(container, row.reader())
            : null;
      }
    }
    HeapClass linked = type.endingIn("java.util.LinkedHashMap");
    return linked != null && linked != type && collections == 0 && isMachineryOf(linked, between)
        ? read(
            container,
            map ->
                new Bound(
                    Bound.Kind.EVICTS_ELDEST, statedLimit(map, type, linked), type.name(), null))
        : null;
  }

  /** A container that the application has moved since the walk gets the benefit of the doubt. */
  private @Nullable Bound read(int container, Function<Fields, @Nullable Bound> reader) {
    return stated
        .computeIfAbsent(
            container,
            object -> {
              Fields fields = graph.fields(object, tree);
              return Optional.ofNullable(
                  fields.type() == null
                      ? new Bound(Bound.Kind.OTHER, Bound.NO_LIMIT)
                      : reader.apply(fields));
            })
        .orElse(null);
  }

  private boolean isMachineryOf(HeapClass container, List<HeapClass> between) {
    String[] parts = container.name().split("\\.", -1);
    String library = parts.length < 3 ? container.name() : parts[0] + "." + parts[1] + ".";
    return between.stream()
        .allMatch(type -> roles.isJdk(type) || type.isArray() || type.name().startsWith(library));
  }

  /** The limit is often a constant in the code, which a graph does not show. */
  private static long statedLimit(Fields map, HeapClass own, HeapClass linkedHashMap) {
    long limit = Bound.NO_LIMIT;
    for (HeapClass type = own; type != null && type != linkedHashMap; type = type.superclass()) {
      for (HeapField field : type.fields()) {
        if (LIMIT_NAME.matcher(field.name()).matches() && map.number(field.name()) > 1) {
          limit = Math.max(limit, map.number(field.name()));
        }
      }
    }
    return limit;
  }
}
