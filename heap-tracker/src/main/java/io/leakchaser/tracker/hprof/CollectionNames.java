package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells which classes are a Map or Collection, although a dump records no interfaces. */
public final class CollectionNames {
  private static final Set<String> BASES =
      Set.of(
          "java.util.AbstractCollection",
          "java.util.AbstractMap",
          "java.util.Dictionary",
          "java.util.Collections$CheckedCollection",
          "java.util.Collections$CheckedMap",
          "java.util.Collections$SynchronizedCollection",
          "java.util.Collections$SynchronizedMap",
          "java.util.Collections$UnmodifiableCollection",
          "java.util.Collections$UnmodifiableMap",
          "java.util.concurrent.ConcurrentHashMap$CollectionView",
          "java.util.concurrent.CopyOnWriteArrayList");

  private static final Pattern NAME = Pattern.compile(".*(Map|List|Set|Queue|Deque|Collection)");

  /** A class that is merely named like a collection, such as a PriceList, has none of these. */
  private static final List<String> TELLING_FIELDS =
      List.of("size", "_size", "modCount", "loadFactor", "entrySet", "keySet", "delegate");

  private CollectionNames() {}

  public static Set<String> of(HeapGraph graph) {
    Set<String> names = new HashSet<>();
    // A superclass comes before its subclasses.
    for (HeapClass type : graph.classes()) {
      HeapClass superclass = type.superclass();
      if (BASES.contains(type.name())
          || (superclass != null && names.contains(superclass.name()))
          || looksLikeOne(type)) {
        names.add(type.name());
      }
    }
    return names;
  }

  private static boolean looksLikeOne(HeapClass type) {
    return NAME.matcher(type.name()).matches()
        && TELLING_FIELDS.stream().anyMatch(name -> type.field(name, false) != null);
  }
}
