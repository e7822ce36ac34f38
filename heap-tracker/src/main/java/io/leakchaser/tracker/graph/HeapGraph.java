package io.leakchaser.tracker.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Objects, class objects among them, as the numbers from 0 to {@code size() - 1}. */
public interface HeapGraph {
  /** No object. */
  int NONE = -1;

  /** In place of a field's number: from an array to an element. */
  int ELEMENT = -1;

  /** In place of a field's number: from an instance or array to its class. */
  int CLASS = -2;

  /** In place of a field's number: from a class to its loader. */
  int LOADER = -3;

  /** In place of a field's number: from a class to its superclass. */
  int SUPERCLASS = -4;

  /** In place of a field's number: from a class to its signers, protection domain or constants. */
  int CLASS_DATA = -5;

  /** How many objects one call of {@link #prefetch} takes. */
  int MOST_PREFETCHED = 128;

  int size();

  /** For a class object, {@code java.lang.Class}. */
  HeapClass classOf(int object);

  /** The class that the object stands for. The likes of {@code int.class} are plain instances. */
  @Nullable HeapClass asClass(int object);

  /** All classes, by {@link HeapClass#index()}. */
  List<HeapClass> classes();

  HeapField field(int number);

  int fieldCount();

  List<Root> roots();

  /**
   * Visits the instance fields (a reference's referent too) or the elements, and then {@link
   * #CLASS}. For a class, visits its statics, {@link #LOADER}, {@link #SUPERCLASS} and {@link
   * #CLASS_DATA}. Skips nulls, allocates nothing, and may be called from the visitor.
   */
  void forEachReference(int object, ReferenceVisitor visitor);

  /** A hint that the objects at these positions of the list are about to be visited. */
  default void prefetch(IntTable list, int from, int to) {}

  /** An instance's field, or a class object's static; {@link #NONE} if null or not the object's. */
  int reference(int object, HeapField field);

  /** The nearest such field, static for a class object; {@link #NONE} if null or there is none. */
  int reference(int object, String fieldName);

  /**
   * The value of an integral or boolean field, static for a class object.
   *
   * @throws IllegalArgumentException if the object has no such field
   */
  long number(int object, String fieldName);

  int length(int array);

  /** The element, or {@link #NONE} for null. */
  int element(int objectArray, int index);

  /** The index of the last element that is not zero, plus 1. */
  int usedLength(int primitiveArray);

  /** The text of a string; null for anything else, {@link #NONE} included. */
  @Nullable String string(int object);

  /** The object's own size in bytes. */
  long shallowSize(int object, Layout layout);

  /** A zero for each object. */
  IntTable newTable();
}
