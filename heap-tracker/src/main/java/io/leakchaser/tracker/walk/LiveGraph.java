package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.graph.Root;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The references that a walk has copied. They stay the same however the application changes its
 * objects; numbers, texts and array elements are read from the objects when they are asked for.
 */
public final class LiveGraph implements HeapGraph, AutoCloseable {
  /** In place of a field: the edges go on at the position that follows, unless that is zero. */
  private static final int END_OF_RUN = Integer.MIN_VALUE;

  /** A string's short array is counted as part of the string, which spares a fifth of the work. */
  static final int LONGEST_FOLDED_ARRAY = 255;

  final ObjectIndex objects = new ObjectIndex();
  final LiveClasses classes;
  final List<Root> roots = new ArrayList<>();

  /** For an array of which only some elements were copied, how many of 65,536 parts were not. */
  final NativeInts partsLeftOut = new NativeInts();

  /** Stands for every object that a copied one refers to weakly, and that was not reached. */
  final int unreached;

  final int stringValue;
  boolean complete;
  boolean hasLocals;

  private final Layout layout;
  private final Pace pace;
  private final NativeInts classIndexes = new NativeInts();
  private final NativeInts firstEdges = new NativeInts();

  /** Pairs of a field and a target, in runs. */
  private final NativeInts edges = new NativeInts();

  private final List<NativeInts> tables = new ArrayList<>();
  private int edgesEnd = 2;
  private int runStart = edgesEnd;

  LiveGraph(LiveClasses classes, Layout layout, Pace pace) {
    this.classes = classes;
    this.layout = layout;
    this.pace = pace;
    stringValue = Objects.requireNonNull(classes.ofInstance("").field("value")).number();
    classes.ofInstance(Class.class);
    unreached = add(new Object());
  }

  /** Gives the object's number, which is new if it equals the size before. */
  int add(Object object) {
    int next = objects.size();
    int number = objects.add(object);
    if (number == next) {
      classIndexes.set(number, classes.ofInstance(object).index());
    }
    return number;
  }

  /** Adds an edge to the run that {@link #endRun} will give to an object. */
  void addEdge(int field, int target) {
    edges.set(edgesEnd++, field);
    edges.set(edgesEnd++, target);
  }

  void endRun(int object) {
    if (edgesEnd > runStart) {
      addEdge(END_OF_RUN, firstEdges.get(object));
      firstEdges.set(object, runStart);
      runStart = edgesEnd;
    }
  }

  int edgeCount() {
    return edgesEnd / 2;
  }

  /** Whether all that is reachable was copied. Otherwise counts are lower bounds. */
  public boolean isComplete() {
    return complete;
  }

  /** Whether local variables and JNI references were among the roots. */
  public boolean hasLocals() {
    return hasLocals;
  }

  /** The size of all that was copied. */
  public long bytes() {
    long bytes = 0;
    for (int object = 0; object < size(); object++) {
      bytes += shallowSize(object, layout);
    }
    return bytes;
  }

  /** The number of a reference's referent; {@link #NONE} if it has none or was not reached. */
  public int referentOf(@Nullable Reference<?> reference) {
    Object referent = reference == null ? null : reference.get();
    return referent == null ? NONE : objects.find(referent);
  }

  Object object(int number) {
    return objects.get(number);
  }

  @Override
  public int size() {
    return objects.size();
  }

  @Override
  public HeapClass classOf(int object) {
    return liveClassOf(object);
  }

  LiveClass liveClassOf(int object) {
    pace.step();
    return classes.all().get(classIndexes.get(object));
  }

  @Override
  public @Nullable HeapClass asClass(int object) {
    return liveClassOf(object).type == Class.class ? classes.find((Class<?>) object(object)) : null;
  }

  @Override
  public List<HeapClass> classes() {
    return Collections.unmodifiableList(classes.all());
  }

  @Override
  public HeapField field(int number) {
    return classes.fields().get(number);
  }

  @Override
  public int fieldCount() {
    return classes.fields().size();
  }

  @Override
  public List<Root> roots() {
    return roots;
  }

  @Override
  public void forEachReference(int object, ReferenceVisitor visitor) {
    for (int at = firstEdges.get(object); at != 0; ) {
      int field = edges.get(at);
      if (field == END_OF_RUN) {
        at = edges.get(at + 1);
      } else {
        visitor.visit(field, edges.get(at + 1));
        at += 2;
      }
    }
    visitor.visit(CLASS, classOf(object).object());
  }

  @Override
  public int reference(int object, HeapField field) {
    return firstTarget(object, number -> number == field.number());
  }

  @Override
  public int reference(int object, String fieldName) {
    HeapClass self = asClass(object);
    HeapField field =
        self == null
            ? classOf(object).field(fieldName, found -> !found.isStatic())
            : self.field(fieldName, HeapField::isStatic);
    return field == null ? NONE : reference(object, field);
  }

  private int firstTarget(int object, IntPredicate wanted) {
    for (int at = firstEdges.get(object); at != 0; ) {
      int field = edges.get(at);
      if (field != END_OF_RUN && wanted.test(field)) {
        return edges.get(at + 1);
      }
      at = field == END_OF_RUN ? edges.get(at + 1) : at + 2;
    }
    return NONE;
  }

  @Override
  public long number(int object, String fieldName) {
    HeapField field = classOf(object).field(fieldName, found -> !found.isStatic());
    char sort = field == null ? 'L' : classes.sort(field.number());
    if (field == null || "JISBZ".indexOf(sort) < 0) {
      throw new IllegalArgumentException(classOf(object) + " has no integral field " + fieldName);
    }
    return RawAccess.integral(
        object(object), classes.offset(field.number()), classes.bytesOf(sort));
  }

  @Override
  public int length(int array) {
    return Array.getLength(object(array));
  }

  @Override
  public int element(int objectArray, int index) {
    pace.step();
    Object element = ((Object[]) object(objectArray))[index];
    return element == null ? NONE : Math.max(unreached, objects.find(element));
  }

  @Override
  public int usedLength(int primitiveArray) {
    return ArrayUse.of(object(primitiveArray), pace);
  }

  @Override
  public @Nullable String string(int object) {
    return object != NONE && object(object) instanceof String text ? text : null;
  }

  /** An array that was copied in part has that part of its size, to match its elements. */
  @Override
  public long shallowSize(int object, Layout ignored) {
    LiveClass type = liveClassOf(object);
    if (type.isArray()) {
      long bytes = arrayBytes(length(object), elementBytes(type.type));
      return bytes - ((bytes * partsLeftOut.get(object)) >> Short.SIZE);
    }
    long bytes = aligned(type.instanceBytes);
    if (type.type == String.class
        && firstEdges.get(object) == 0
        && RawAccess.reference(object(object), classes.offset(stringValue))
            instanceof byte[] folded) {
      bytes += arrayBytes(folded.length, 1);
    }
    return bytes;
  }

  int elementBytes(Class<?> arrayType) {
    Class<?> element = arrayType.getComponentType();
    return classes.bytesOf(element.isPrimitive() ? arrayType.getName().charAt(1) : 'L');
  }

  private long arrayBytes(long length, int elementBytes) {
    return aligned(layout.headerBytes() + Integer.BYTES + length * elementBytes);
  }

  private static long aligned(long bytes) {
    return (bytes + 7) & ~7L;
  }

  @Override
  public IntTable newTable() {
    NativeInts table = new NativeInts();
    tables.add(table);
    return table;
  }

  /** Frees the native memory, and lets go of the application's objects. */
  @Override
  public void close() {
    for (int i = 0; i < tables.size(); i++) {
      tables.get(i).clear();
    }
    partsLeftOut.clear();
    classIndexes.clear();
    firstEdges.clear();
    edges.clear();
    objects.release();
  }
}
