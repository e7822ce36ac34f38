package io.leakchaser.tracker.code;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.walk.LiveFields;
import io.leakchaser.tracker.walk.LiveGraph;
import io.leakchaser.tracker.walk.LiveHeap;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A route in this JVM. Below the holder it follows the fields anew, as they may get other values.
 */
final class LiveRoute extends Route implements LivePath {
  /** They have no field for their size, and count without a lock or any code of the application. */
  private static final Set<Class<?>> SAFE_TO_ASK =
      Set.of(
          ArrayDeque.class,
          ConcurrentHashMap.class,
          ConcurrentLinkedDeque.class,
          ConcurrentLinkedQueue.class,
          ConcurrentSkipListMap.class,
          CopyOnWriteArrayList.class);

  private final LiveHeap live;
  private final List<WeakReference<@Nullable Object>> targets = new ArrayList<>();
  private final WeakReference<@Nullable Class<?>> declarer;
  private final boolean isStatic;

  LiveRoute(SearchedHeap heap, Pile pile, LiveGraph graph, LiveHeap live) {
    super(heap, pile);
    this.live = live;
    objects.forEach(object -> targets.add(LiveFields.weakly(heap.fieldsOf(object))));
    int edge = heap.tree().edge(objects.get(holder()));
    declarer = new WeakReference<>(edge < 0 ? null : graph.loaded(graph.field(edge).declarer()));
    isStatic = edge >= 0 && graph.field(edge).isStatic();
  }

  @Override
  public @Nullable Class<?> declarer() {
    return declarer.get();
  }

  @Override
  public @Nullable Object target(int link) {
    return LiveFields.weakly(fieldsOf(link)).get();
  }

  @Override
  protected Fields fieldsOf(int link) {
    String field = links().get(link).field();
    if (field == null || link < holder() || (link == 0 && !isStatic)) {
      return live.fieldsOf(targets.get(link).get());
    }
    return (link == holder() && isStatic ? live.staticsOf(declarer()) : fieldsOf(link - 1))
        .at(field);
  }

  /** Of classes with the same name, that of the holder's loader. */
  @Override
  protected Fields staticsOf(String className) {
    Class<?> holder = declarer();
    return live.staticsOf(
        StreamSupport.stream(live.loadedClasses().spliterator(), false)
            .filter(type -> type.getName().equals(className))
            .max(
                Comparator.comparing(
                    type -> holder != null && type.getClassLoader() == holder.getClassLoader()))
            .orElse(null));
  }

  @Override
  public long entries() {
    Object container = target(links().size() - 1);
    if (container == null || !SAFE_TO_ASK.contains(container.getClass())) {
      return super.entries();
    }
    return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
  }
}
