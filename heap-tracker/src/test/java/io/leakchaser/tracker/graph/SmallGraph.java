package io.leakchaser.tracker.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A heap that a test builds object by object. Classes and fields come into being when first used.
 */
public final class SmallGraph implements HeapGraph {
  public static final int OBJECT_BYTES = 16;

  private static final class Node {
    HeapClass type;
    HeapClass standsFor;
    String text;
    int[] elements = {};
    final Map<HeapField, Integer> references = new LinkedHashMap<>();
    final Map<String, Long> numbers = new HashMap<>();
  }

  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, HeapClass> classes = new LinkedHashMap<>();
  private final List<HeapField> fields = new ArrayList<>();
  private final List<Root> roots = new ArrayList<>();
  public final int applicationLoader;

  public SmallGraph() {
    type("java.lang.Class", null);
    applicationLoader =
        object(
            type("jdk.internal.loader.ClassLoaders$AppClassLoader", type("java.lang.ClassLoader")));
  }

  public HeapClass type(String name) {
    return classes.containsKey(name) ? classes.get(name) : type(name, null);
  }

  public HeapClass type(String name, HeapClass superclass) {
    boolean array = name.endsWith("[]");
    HeapClass type = new HeapClass(classes.size(), name, superclass, array, array) {};
    classes.put(name, type);
    int object = object(type("java.lang.Class"));
    nodes.get(object).standsFor = type;
    type.link(
        object, name.startsWith("java.") || name.startsWith("jdk.") ? NONE : applicationLoader);
    return type;
  }

  public int object(String className) {
    return object(type(className));
  }

  public int object(HeapClass type) {
    Node node = new Node();
    node.type = type;
    nodes.add(node);
    return nodes.size() - 1;
  }

  public int text(String text) {
    int string = object("java.lang.String");
    nodes.get(string).text = text;
    return string;
  }

  public int array(int... elements) {
    int array = object("java.lang.Object[]");
    nodes.get(array).elements = elements;
    return array;
  }

  public int list(int... elements) {
    return set(object("java.util.ArrayList"), "elementData", array(elements));
  }

  /** Returns the object. A name that is new becomes a field of the object's topmost class. */
  public int set(int object, String name, int target) {
    nodes.get(object).references.put(declare(classOf(object), name, false, true), target);
    return object;
  }

  public int setNumber(int object, String name, long value) {
    declare(classOf(object), name, false, false);
    nodes.get(object).numbers.put(name, value);
    return object;
  }

  public void setStatic(String className, String name, int target) {
    HeapClass type = type(className);
    nodes.get(type.object()).references.put(declare(type, name, true, true), target);
  }

  public int thread() {
    int thread = object("java.lang.Thread");
    roots.add(new Root(Root.Kind.THREAD, thread, thread, null));
    return thread;
  }

  public void setLocal(int thread, String method, int target) {
    roots.add(new Root(Root.Kind.LOCAL, target, thread, method));
  }

  private HeapField declare(HeapClass type, String name, boolean isStatic, boolean isReference) {
    if (type.superclass() != null && !isStatic) {
      return declare(type.superclass(), name, false, isReference);
    }
    if (type.field(name, isStatic) == null) {
      fields.add(new HeapField(fields.size(), type, name, isStatic, isReference));
      type.declare(fields.stream().filter(field -> field.declarer() == type).toList());
    }
    return type.field(name, isStatic);
  }

  @Override
  public int size() {
    return nodes.size();
  }

  @Override
  public HeapClass classOf(int object) {
    return nodes.get(object).type;
  }

  @Override
  public HeapClass asClass(int object) {
    return nodes.get(object).standsFor;
  }

  @Override
  public List<HeapClass> classes() {
    return List.copyOf(classes.values());
  }

  @Override
  public HeapField field(int number) {
    return fields.get(number);
  }

  @Override
  public int fieldCount() {
    return fields.size();
  }

  @Override
  public List<Root> roots() {
    return roots;
  }

  @Override
  public void forEachReference(int object, ReferenceVisitor visitor) {
    Node node = nodes.get(object);
    node.references.forEach((field, target) -> visit(visitor, field.number(), target));
    Arrays.stream(node.elements).forEach(element -> visit(visitor, ELEMENT, element));
    if (node.standsFor == null) {
      visit(visitor, CLASS, node.type.object());
    } else {
      visit(visitor, LOADER, node.standsFor.loader());
    }
  }

  private static void visit(ReferenceVisitor visitor, int field, int target) {
    if (target != NONE) {
      visitor.visit(field, target);
    }
  }

  @Override
  public int reference(int object, String fieldName) {
    HeapClass type = asClass(object) == null ? classOf(object) : asClass(object);
    return nodes
        .get(object)
        .references
        .getOrDefault(type.field(fieldName, asClass(object) != null), NONE);
  }

  @Override
  public Fields fields(int object, Ancestry ancestry) {
    return object == NONE
        ? Fields.NOTHING
        : new Fields() {
          @Override
          public HeapClass type() {
            return classOf(object);
          }

          @Override
          public Fields at(HeapField field) {
            return fields(nodes.get(object).references.getOrDefault(field, NONE), ancestry);
          }

          @Override
          public long number(HeapField field) {
            return nodes.get(object).numbers.get(field.name());
          }

          @Override
          public String text() {
            return nodes.get(object).text;
          }

          @Override
          public long length() {
            return nodes.get(object).elements.length;
          }

          @Override
          public long identity() {
            return object;
          }
        };
  }

  @Override
  public long usedBytes(int object, Layout layout) {
    return 0;
  }

  @Override
  public long shallowSize(int object, Layout layout) {
    return OBJECT_BYTES;
  }

  @Override
  public IntTable newTable() {
    int[] values = new int[size()];
    return new IntTable() {
      @Override
      public int get(int index) {
        return values[index];
      }

      @Override
      public void set(int index, int value) {
        values[index] = value;
      }

      @Override
      public void clear() {
        Arrays.fill(values, 0);
      }
    };
  }
}
