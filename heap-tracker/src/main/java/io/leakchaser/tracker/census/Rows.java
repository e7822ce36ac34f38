package io.leakchaser.tracker.census;

import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one census, and the holder rule, which says where on a path a new row begins. */
final class Rows {
  final List<Row> all = new ArrayList<>();
  final Links links;
  private final SearchedHeap heap;
  private final HeapGraph graph;
  private final Roles roles;
  private final PathTree tree;
  private final @Nullable Row[] byField;

  /** By declarer and name, so that the copies of a class in many loaders share their rows. */
  private final Map<String, Map<String, Row>> byName = new HashMap<>();

  Rows(SearchedHeap heap) {
    this.heap = heap;
    graph = heap.graph();
    roles = heap.roles();
    tree = heap.tree();
    links = new Links(heap);
    byField = new Row[graph.fieldCount()];
  }

  Row named(String declarer, String name, Holding.Form form, boolean inJdk) {
    Map<String, Row> rows = byName.get(declarer);
    if (rows == null) {
      rows = new HashMap<>(2);
      byName.put(declarer, rows);
    }
    Row row = rows.get(name);
    if (row == null) {
      row = new Row(all.size(), declarer, name, form, inJdk);
      rows.put(name, row);
      all.add(row);
    }
    return row;
  }

  Row inside(Row outer) {
    if (outer.inside == null) {
      outer.inside = new Row(all.size(), outer);
      all.add(outer.inside);
    }
    return outer.inside;
  }

  /** Of a root that is no thread. */
  Row ofRoot(int object) {
    boolean local = tree.edge(object) == PathTree.LOCAL;
    return named(Holders.nameOfRoot(tree, object), "", Holding.Form.ROOT, !local);
  }

  /** The row that begins with this reference; null if the object stays in the row above it. */
  @Nullable Row openedBy(int parent, int field, int object, Row above, boolean inMember) {
    if (field < 0 || links.has(field)) {
      return null;
    }
    boolean opens;
    if (roles.canHold(field)) {
      opens = !roles.isPlumbing(graph.classOf(parent));
    } else {
      // Where the JDK alone holds the objects, the field that grows says more than the way to it.
      // Deep inside a member, the way to it also changes from one census to the next.
      boolean inJdk = above.inJdk || inMember || roles.isLoader(graph.field(field).declarer());
      opens =
          above.form == Holding.Form.THREAD || (inJdk && roles.isJdkStore(parent, field, object));
    }
    return opens ? ofField(field, Holding.Form.FIELD) : null;
  }

  /**
   * The row of a thread's entry for a thread-local, which is that of the field with its key. It is
   * null if the key is dead.
   */
  @Nullable Row ofThreadLocal(int entry) {
    int key = graph.reference(entry, "referent");
    if (!tree.isAlive(key)) {
      return null;
    }
    int field = Holders.fieldOfKey(heap.tree(), roles, key);
    return field < 0
        ? named("java.lang.Thread.threadLocals", "", Holding.Form.THREAD_LOCAL, false)
        : named(StableNames.of(graph.field(field)), "", Holding.Form.THREAD_LOCAL, false);
  }

  private Row ofField(int number, Holding.Form form) {
    Row row = byField[number];
    if (row == null) {
      HeapField field = graph.field(number);
      row = named(field.declarer().stableName(), field.name(), form, roles.isJdk(field.declarer()));
      row.isInContainer = !roles.canHold(number) && !roles.isLoader(field.declarer());
      byField[number] = row;
    }
    return row;
  }
}
