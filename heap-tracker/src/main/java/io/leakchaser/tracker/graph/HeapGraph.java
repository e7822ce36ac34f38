package io.leakchaser.tracker.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Objects, class objects among them, as the numbers from 0 to {@code size() - 1}. A dump has them
 * all. A walk of the live heap may have only an even part of each large structure.
 */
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

  /** A shorter primitive array, in bytes, is no store that could grow. */
  int SHORTEST_PARTLY_USED_ARRAY = 288;

  /** The way from a root to each object. */
  interface Ancestry {
    int parent(int object);

    /** The field or other edge by which the parent refers to the object. */
    int edge(int object);
  }

  int size();

  /** For a class object, {@code java.lang.Class}. */
  HeapClass classOf(int object);

  /** The class that the object stands for. The likes of {@code int.class} are plain instances. */
  @Nullable HeapClass asClass(int object);

  /** All classes, by {@link HeapClass#index()}. One that has been unloaded has no object. */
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

  /** The nearest such field, static for a class object; {@link #NONE} if null or there is none. */
  int reference(int object, String fieldName);

  /** Reads an object's settings. A live object is found again by its path, which can fail. */
  Fields fields(int object, Ancestry ancestry);

  /** The object's own size in bytes. */
  long shallowSize(int object, Layout layout);

  /**
   * The bytes of a long primitive array that are in use. Zeros may be data, so it counts as at
   * least half full. Zero for any other object.
   */
  long usedBytes(int object, Layout layout);

  /** A running thread's frames, the innermost first; empty where they are not known. */
  default List<String> framesOf(int thread) {
    return List.of();
  }

  /**
   * The hash that a map's entry has of its key, which outlasts the key; zero if it is not known.
   */
  default long keyHashOf(int entry) {
    return 0;
  }

  /** Of a direct buffer. */
  default long capacityOf(int buffer) {
    return 0;
  }

  /** A zero for each object. */
  IntTable newTable();

  /** Whether only a part of some structure is in the graph. */
  default boolean isSampled() {
    return false;
  }

  /**
   * How many each of an object's children stands for. It applies to an array's elements, and
   * otherwise to the children of the object's own class.
   */
  default float scale(int object) {
    return 1;
  }

  /**
   * How many links of a chain the object stands for, as one of them or a part of one. It holds
   * whichever path leads to the object.
   */
  default int stride(int object) {
    return 1;
  }

  /** Whether the graph has so few objects of a class that they stand for no others. */
  default boolean isRare(HeapClass type) {
    return false;
  }

  /** The size that a collection of the JDK states; negative if its entries must be counted. */
  default int statedSize(int object) {
    return -1;
  }

  /** Whether an unknown part of what the object refers to is missing. */
  default boolean isCut(int object) {
    return false;
  }

  /** Whether the object is a virtual thread that has not ended, and yet is no root. */
  default boolean isRunningVirtualThread(int object) {
    return false;
  }
}
