package io.leakchaser.tracker.views;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.report.Views.ClassSizes;
import io.leakchaser.tracker.report.Views.Sizes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the instances of each class, and what they retain. */
final class Histogram {
  private static final class Tally {
    long count;
    long bytes;
    long retainedBytes;

    /**
     * How many instances dominate the node in hand. What lies in one of them is counted already.
     */
    int above;
  }

  private final Retention retention;
  private final Map<String, Tally> byName = new HashMap<>();
  private final Tally[] byClass;

  Histogram(Retention retention) {
    this.retention = retention;
    byClass =
        retention.dump.classes().stream()
            .map(HeapClass::stableName)
            .map(name -> byName.computeIfAbsent(name, absent -> new Tally()))
            .toArray(Tally[]::new);
    for (int node = retention.firstChild(0); node != 0; ) {
      enter(node);
      node = retention.firstChild(node) != 0 ? retention.firstChild(node) : leave(node);
    }
  }

  private void enter(int node) {
    if (node >= retention.firstObject) {
      Tally tally = byClass[retention.classAt(node).index()];
      tally.count++;
      tally.bytes += retention.heap.bytesOf(retention.objectAt(node));
      tally.retainedBytes += tally.above++ == 0 ? retention.bytes(node) : 0;
    }
  }

  /** Returns the next node in depth-first order, or zero. */
  private int leave(int leaf) {
    for (int node = leaf; node != 0; node = retention.dominator(node)) {
      if (node >= retention.firstObject) {
        byClass[retention.classAt(node).index()].above--;
      }
      if (retention.nextSibling(node) != 0) {
        return retention.nextSibling(node);
      }
    }
    return 0;
  }

  Sizes of(String className) {
    Tally tally = byName.get(className);
    return tally == null ? Sizes.NONE : new Sizes(tally.count, tally.bytes, tally.retainedBytes);
  }

  /** The classes that have instances, by their own bytes or by how much those have changed. */
  List<ClassSizes> lines(@Nullable Histogram earlier) {
    return Stream.concat(Stream.of(this), Stream.ofNullable(earlier))
        .flatMap(histogram -> histogram.byName.entrySet().stream())
        .filter(entry -> entry.getValue().count > 0)
        .map(Map.Entry::getKey)
        .distinct()
        .map(name -> new ClassSizes(name, of(name), earlier == null ? null : earlier.of(name)))
        .sorted(
            Comparator.comparingLong((ClassSizes line) -> -change(line))
                .thenComparingLong(line -> -line.now().bytes())
                .thenComparing(ClassSizes::className))
        .toList();
  }

  private static long change(ClassSizes line) {
    return line.earlier() == null ? 0 : Math.abs(line.now().bytes() - line.earlier().bytes());
  }
}
