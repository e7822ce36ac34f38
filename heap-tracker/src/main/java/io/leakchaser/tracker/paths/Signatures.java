package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers each path by the fields on it that could be a holder, without the insides of containers
 * and without repeated links. Paths that differ only in those get the same number.
 */
final class Signatures {
  static final int NO_FIELD = -1;

  private record Node(@Nullable Node parent, int field, int number) {}

  private final PathTree tree;
  private final Roles roles;
  private final IntTable numbers;
  private final IntTable repeats;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Long, Node> children = new HashMap<>();
  private final int threadLocals;

  Signatures(PathTree tree, Roles roles) {
    this.tree = tree;
    this.roles = roles;
    numbers = tree.graph().newTable();
    repeats = tree.graph().newTable();
    threadLocals =
        tree.graph().classes().stream()
            .filter(type -> type.name().equals("java.lang.Thread"))
            .flatMap(type -> type.fields().stream())
            .filter(field -> field.name().equals("threadLocals"))
            .mapToInt(HeapField::number)
            .findAny()
            .orElse(NO_FIELD);
  }

  int of(int object) {
    int length = 0;
    for (int at = object; at != HeapGraph.NONE && numbers.get(at) == 0; at = tree.parent(at)) {
      length++;
    }
    int[] unnumbered = new int[length];
    for (int at = object; length > 0; at = tree.parent(at)) {
      unnumbered[--length] = at;
    }
    for (int at : unnumbered) {
      number(at);
    }
    return numbers.get(object);
  }

  /** How many repeated links were dropped from the path of an object that has been numbered. */
  int repeats(int object) {
    return repeats.get(object);
  }

  /** The field that could be the holder on the edge to an object. */
  int field(int object) {
    int edge = tree.edge(object);
    if (roles.isThreadLocalValue(edge)) {
      int key = tree.graph().reference(tree.parent(object), "referent");
      int field = Holders.fieldOfKey(tree, roles, key);
      return field == NO_FIELD ? threadLocals : field;
    }
    return roles.canHold(edge) ? edge : NO_FIELD;
  }

  private void number(int object) {
    int parent = tree.parent(object);
    if (parent == HeapGraph.NONE || tree.edge(object) == PathTree.LOCAL) {
      numbers.set(object, newNode(null, NO_FIELD).number());
      return;
    }
    Node above = nodes.get(numbers.get(parent) - 1);
    int field = field(object);
    Node node = above;
    boolean repeated = false;
    if (field != NO_FIELD) {
      while (node != null && node.field() != field) {
        node = node.parent();
      }
      repeated = node != null;
      if (node == null) {
        node =
            children.computeIfAbsent(
                (long) above.number() << 32 | field, k -> newNode(above, field));
      }
    }
    numbers.set(object, node.number());
    repeats.set(object, repeats.get(parent) + (repeated ? 1 : 0));
  }

  private Node newNode(@Nullable Node parent, int field) {
    Node node = new Node(parent, field, nodes.size() + 1);
    nodes.add(node);
    return node;
  }
}
