package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.Map;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A loaded class, with where its references lie. It does not keep the class alive. */
final class LiveClass extends HeapClass {
  static final int[] NO_FIELDS = {};
  static final int FEW = 3;

  /** The collections of the JDK that state their size, with the field that does. */
  private static final Map<Class<?>, String> SIZES =
      Map.of(
          HashMap.class, "size",
          ConcurrentHashMap.class, "baseCount",
          TreeMap.class, "size",
          java.util.Hashtable.class, "count",
          WeakHashMap.class, "size",
          LinkedList.class, "size",
          ArrayList.class, "size");

  final WeakReference<Class<?>> type;
  final int hash;
  final boolean isJdk;

  /** Whether it is the agent's, and so is left out of a walk. */
  final boolean isOurs;

  /** The next class in the same slot of the index. */
  @Nullable LiveClass next;

  /** The numbers of the static reference fields; null until the class has values. */
  int @Nullable [] statics;

  /**
   * The numbers of an instance's strong reference fields, inherited ones too, and their offsets.
   */
  int[] references = NO_FIELDS;

  int[] offsets = NO_FIELDS;

  /** The offsets of the fields of type long, which may have an address. */
  int[] longs = NO_FIELDS;

  /** An instance's size before alignment, or an element's; zero until one is met. */
  int bytes;

  @Nullable HeapField size;

  /** Whether an instance is an entry of a map. */
  boolean hasValue;

  /** Whether it also keeps a hash. Such entries lead to one another only within a bucket. */
  boolean liesInBuckets;

  /** The field of that value, if it is a reference. */
  @Nullable HeapField value;

  /** How many of its instances the present walk has copied. */
  int copied;

  /** Whether it has met one of them from two others, so that no branch can stand for another. */
  boolean formsANet;

  /** Whether it has met many both in a table and behind another of the table. */
  boolean linksItsMembers;

  int membersMetTwice;

  LiveClass(int index, Class<?> type, @Nullable LiveClass superclass, boolean isOurs) {
    super(
        index,
        type.getTypeName(),
        superclass,
        type.isArray(),
        type.isArray() && !type.getComponentType().isPrimitive());
    this.type = new WeakReference<>(type);
    this.isOurs = isOurs;
    hash = System.identityHashCode(type);
    ClassLoader loader = type.getClassLoader();
    isJdk = loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  /**
   * All classes are copied, and a walk meets more than a few of the application's common objects.
   */
  boolean isRare() {
    return isJdk ? type.refersTo(Class.class) : copied <= FEW && !isArray();
  }

  /** To be called once its instance fields and those of its superclasses are declared. */
  void findSpecialFields(Class<?> loaded) {
    String name = SIZES.get(loaded);
    size =
        name != null
            ? field(name, false)
            : superclass() instanceof LiveClass parent ? parent.size : null;
    HeapField named = field("val", false) != null ? field("val", false) : field("value", false);
    hasValue = named != null;
    liesInBuckets = hasValue && field("hash", false) != null;
    value = named != null && named.isReference() && loaded != String.class ? named : null;
  }
}
