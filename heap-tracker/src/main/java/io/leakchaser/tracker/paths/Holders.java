package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.graph.StableNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The holder rule: groups objects by their paths, and finds each group's anchor and holder. */
public final class Holders {
  /** With fewer repeated links than this below the anchor, a group is no chain. */
  private static final int SHORTEST_CHAIN = 2;

  private static final double OVERWHELMING = 0.9;
  private static final int FEWEST_TO_OVERWHELM = 24;
  private static final int LONGEST_DETOUR = 200;

  private final PathTree tree;
  private final HeapGraph graph;
  private final Roles roles;
  private final Signatures signatures;
  private final IntTable visits;
  private int visit;

  public Holders(PathTree tree, Roles roles) {
    this.tree = tree;
    this.roles = roles;
    graph = tree.graph();
    signatures = new Signatures(tree, roles);
    visits = graph.newTable();
  }

  /** Sorts items by where their objects, which must be alive, are held. */
  public <T> Map<Holding, List<T>> of(List<T> items, ToIntFunction<T> objectOf) {
    Map<Integer, List<T>> groups = new LinkedHashMap<>();
    for (T item : items) {
      groups
          .computeIfAbsent(signatures.of(objectOf.applyAsInt(item)), k -> new ArrayList<>())
          .add(item);
    }
    Map<Holding, List<T>> holdings = new LinkedHashMap<>();
    Deque<List<T>> open = new ArrayDeque<>(groups.values());
    while (!open.isEmpty()) {
      List<T> group = open.remove();
      int[] objects = group.stream().mapToInt(objectOf).toArray();
      BitSet fieldsBelow = new BitSet();
      int anchor = lastCommon(objects, fieldsBelow);
      int repeats = Arrays.stream(objects).map(signatures::repeats).max().orElse(0);
      boolean chain = repeats - signatures.repeats(anchor) >= SHORTEST_CHAIN;
      int crowded = chain || fieldsBelow.isEmpty() ? HeapGraph.NONE : overwhelming(objects, anchor);
      if (crowded == HeapGraph.NONE) {
        Holding holding = holding(anchor, objects[0], chain ? fieldsBelow : new BitSet());
        Collection<List<T>> byField =
            holding.form() == Holding.Form.ROOT && holding.inJdk()
                ? byFieldLeaving(anchor, group, objectOf)
                : List.of(group);
        if (byField.size() > 1) {
          open.addAll(byField);
        } else {
          holdings.computeIfAbsent(holding, k -> new ArrayList<>()).addAll(group);
        }
      } else {
        open.addAll(
            group.stream()
                .collect(
                    Collectors.partitioningBy(
                        item -> firstOwnerBelow(anchor, objectOf.applyAsInt(item)) == crowded))
                .values());
      }
    }
    return holdings;
  }

  /**
   * Paths that lie wholly in the JDK have one signature, although its fields are separate stores.
   */
  private <T> Collection<List<T>> byFieldLeaving(
      int anchor, List<T> group, ToIntFunction<T> objectOf) {
    Map<Integer, List<T>> byField = new LinkedHashMap<>();
    for (T item : group) {
      int at = objectOf.applyAsInt(item);
      while (at != anchor && tree.parent(at) != anchor) {
        at = tree.parent(at);
      }
      int edge = at == anchor ? PathTree.NO_EDGE : tree.edge(at);
      byField.computeIfAbsent(edge, k -> new ArrayList<>()).add(item);
    }
    return byField.values();
  }

  /** The last object common to all paths. It also collects the fields that the paths use below. */
  private int lastCommon(int[] objects, BitSet fieldsBelow) {
    visit++;
    int common = objects[0];
    visits.set(common, visit);
    for (int object : objects) {
      int at = object;
      while (at != common && visits.get(at) != visit) {
        if (tree.rank(at) > tree.rank(common)) {
          at = climb(at, fieldsBelow);
        } else {
          common = climb(common, fieldsBelow);
        }
      }
      visits.set(common, visit);
    }
    return common;
  }

  private int climb(int object, BitSet fieldsBelow) {
    visits.set(object, visit);
    int field = signatures.field(object);
    if (field != Signatures.NO_FIELD) {
      fieldsBelow.set(field);
    }
    return tree.parent(object);
  }

  /**
   * The one object below the anchor whose field leads to nearly all of the group, or NONE. A few
   * strays in its siblings must not drag the anchor up to what holds them all.
   */
  private int overwhelming(int[] objects, int anchor) {
    Map<Integer, Integer> counts = new HashMap<>();
    for (int object : objects) {
      counts.merge(firstOwnerBelow(anchor, object), 1, Integer::sum);
    }
    Map.Entry<Integer, Integer> most =
        Collections.max(counts.entrySet(), Map.Entry.comparingByValue());
    boolean overwhelms =
        most.getValue() >= Math.max(FEWEST_TO_OVERWHELM, OVERWHELMING * objects.length);
    return overwhelms && counts.size() > 1 ? most.getKey() : HeapGraph.NONE;
  }

  private int firstOwnerBelow(int anchor, int object) {
    int owner = HeapGraph.NONE;
    int steps = 0;
    for (int at = object; at != anchor; at = tree.parent(at)) {
      if (++steps > LONGEST_DETOUR) {
        return HeapGraph.NONE;
      }
      if (signatures.field(at) != Signatures.NO_FIELD) {
        owner = tree.parent(at);
      }
    }
    return owner;
  }

  private Holding holding(int anchor, int example, BitSet chainFields) {
    int[] path = tree.path(anchor);
    int end = path.length - 1;
    for (int i = end; i > 0; i--) {
      // The anchor may lie some way down the chain, where the sample happens to start.
      if (isLink(path[i], chainFields)) {
        end = i - 1;
      }
    }
    while (end > 0 && end < path.length - 1 && !declaresAny(path[end], chainFields)) {
      end--;
    }
    HeapClass link = declaresAny(path[end], chainFields) ? graph.classOf(path[end]) : null;
    Holding ofManyKeys = threadLocalBelow(anchor, example);
    if (ofManyKeys != null) {
      return ofManyKeys;
    }
    // Where the JDK alone holds the objects, the field that grows says more than the way to it.
    Holding inJdk = null;
    for (int i = end; i > 0 && tree.edge(path[i]) != PathTree.LOCAL; i--) {
      int field = signatures.field(path[i]);
      if (field == Signatures.NO_FIELD) {
        if (inJdk == null && roles.isJdkStore(path[i - 1], tree.edge(path[i]), path[i])) {
          inJdk = ofField(tree.edge(path[i]), path[i - 1], path[i], link, false);
        }
      } else {
        boolean threadLocal = roles.isThreadLocalValue(tree.edge(path[i]));
        if (inJdk != null
            && !threadLocal
            && tree.isStatic(path[i])
            && roles.isJdk(graph.field(field).declarer())) {
          return inJdk;
        }
        int owner = threadLocal || tree.isStatic(path[i]) ? HeapGraph.NONE : path[i - 1];
        return ofField(field, owner, path[i], link, threadLocal);
      }
    }
    return inJdk == null || tree.isHeldByMethod(anchor) ? ofRoot(path, link) : inJdk;
  }

  private boolean isLink(int object, BitSet chainFields) {
    return tree.edge(object) >= 0 && chainFields.get(tree.edge(object)) && !tree.isStatic(object);
  }

  private boolean declaresAny(int object, BitSet fields) {
    HeapClass type = graph.classOf(object);
    return fields.stream()
        .anyMatch(field -> type.isOrExtends(graph.field(field).declarer().name()));
  }

  /** Where each survivor hangs from a thread-local of its own, the anchor is the thread's table. */
  private @Nullable Holding threadLocalBelow(int anchor, int example) {
    if (!graph.classOf(anchor).name().equals("java.lang.ThreadLocal$ThreadLocalMap$Entry[]")) {
      return null;
    }
    int[] path = tree.path(example);
    int value = tree.path(anchor).length + 1;
    boolean found = value < path.length && roles.isThreadLocalValue(tree.edge(path[value]));
    return found
        ? ofField(signatures.field(path[value]), HeapGraph.NONE, anchor, null, true)
        : null;
  }

  private Holding ofField(
      int number, int owner, int target, @Nullable HeapClass link, boolean threadLocal) {
    HeapField field = graph.field(number);
    Holding.Form form = threadLocal ? Holding.Form.THREAD_LOCAL : Holding.Form.FIELD;
    return new Holding(
        StableNames.of(field), owner, target, link, form, roles.isJdk(field.declarer()));
  }

  /** No field on the path can be a holder, so the root has to do. */
  private Holding ofRoot(int[] path, @Nullable HeapClass link) {
    int top = path.length > 1 && tree.edge(path[1]) == PathTree.LOCAL ? path[1] : path[0];
    if (tree.isRunningThread(top) && path.length == 1) {
      return new Holding(Holding.THREADS, HeapGraph.NONE, top, null, Holding.Form.THREAD, false);
    }
    if (tree.isRunningThread(top) && tree.edge(path[1]) >= 0) {
      return ofField(tree.edge(path[1]), HeapGraph.NONE, path[1], link, false);
    }
    boolean inJdk = graph.asClass(top) != null || tree.root(top) == null;
    return new Holding(nameOfRoot(tree, top), HeapGraph.NONE, top, link, Holding.Form.ROOT, inJdk);
  }

  /** What stands for the holder where a root alone keeps an object. */
  public static String nameOfRoot(PathTree tree, int object) {
    Root root = tree.root(object);
    if (tree.graph().asClass(object) != null) {
      return "java.lang.Class";
    } else if (root == null) {
      return "java.lang.Class.classValueMap";
    } else if (root.kind() == Root.Kind.LOCAL) {
      return "a local variable"
          + (root.method() == null ? "" : " of " + StableNames.method(root.method()));
    }
    return root.kind() == Root.Kind.JNI_GLOBAL ? "a JNI global reference" : "the JVM";
  }

  /** The field that holds a thread-local's key; negative if there is none. */
  public static int fieldOfKey(PathTree tree, Roles roles, int key) {
    for (int at = key; tree.isReached(at); at = tree.parent(at)) {
      if (roles.canHold(tree.edge(at))) {
        return tree.edge(at);
      }
      if (roles.isThreadLocalValue(tree.edge(at))) {
        break;
      }
    }
    return Signatures.NO_FIELD;
  }
}
