package io.leakchaser.tracker.walk;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.graph.HeapGraph;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LiveHeapTest {
  /** With one more entry, a HashMap of this size resizes. */
  private static final int ENTRIES = 3 << 14;

  private static final class Store {
    static final Map<Integer, Object> entries = new HashMap<>();
  }

  @Test
  void aMapThatResizesDuringTheWalkKeepsItsEntries() {
    List<WeakReference<Object>> samples = new ArrayList<>();
    for (int key = 0; key < ENTRIES; key++) {
      Store.entries.put(key, new Object());
      samples.add(new WeakReference<>(Store.entries.get(key)));
    }
    Object first = Store.entries.get(0);
    // The walk asks about each object that it meets, so the map grows just after the walk has
    // entered it.
    LiveHeap heap =
        new LiveHeap(
            () -> new Class<?>[] {Store.class},
            null,
            met -> {
              if (met == first) {
                Store.entries.put(ENTRIES, "one more");
              }
              return met instanceof Thread
                  || met instanceof ClassLoader
                  || (met instanceof Class<?> && met != Store.class);
            });

    try (LiveGraph graph =
        heap.walk(
            samples,
            List.of(),
            new LiveHeap.Limits(1 << 20, 1 << 20, 600, Duration.ZERO),
            Pace.full())) {
      assertThat(Store.entries).hasSize(ENTRIES + 1);
      assertThat(
              samples.stream().filter(sample -> graph.referentOf(sample) == HeapGraph.NONE).count())
          .isZero();
    }
  }
}
