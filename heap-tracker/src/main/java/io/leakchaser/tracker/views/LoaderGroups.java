package io.leakchaser.tracker.views;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.report.Views.Branch;
import io.leakchaser.tracker.report.Views.Duplicate;
import io.leakchaser.tracker.report.Views.Loaders;
import io.leakchaser.tracker.report.Views.Sizes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sorts the classes that are still loaded by their loaders. */
final class LoaderGroups {
  private static final String BOOT = "the boot loader";

  private final SearchedHeap heap;
  private final Histogram histogram;
  private final List<HeapClass> loaded;

  LoaderGroups(SearchedHeap heap, Histogram histogram) {
    this.heap = heap;
    this.histogram = histogram;
    loaded =
        heap.graph().classes().stream()
            .filter(type -> !type.isArray())
            .filter(type -> type.loader() == HeapGraph.NONE || heap.tree().isAlive(type.loader()))
            .toList();
  }

  /** The names of the loaders' own classes. */
  List<String> kinds() {
    return loaded.stream()
        .filter(heap.roles()::isLoader)
        .map(HeapClass::stableName)
        .filter(name -> histogram.of(name).count() > 0)
        .distinct()
        .toList();
  }

  List<Loaders> loaders(Map<String, List<Branch>> holders) {
    Map<String, Long> defined = loaded.stream().collect(groupingBy(this::loaderOf, counting()));
    return Stream.concat(Stream.of(BOOT), kinds().stream())
        .map(
            kind ->
                new Loaders(
                    kind,
                    kind.equals(BOOT) ? new Sizes(1, 0, 0) : histogram.of(kind),
                    defined.getOrDefault(kind, 0L),
                    holders.getOrDefault(kind, List.of())))
        .sorted(Comparator.comparingLong(Loaders::classes).reversed())
        .toList();
  }

  List<Duplicate> duplicates() {
    return loaded.stream()
        .collect(groupingBy(HeapClass::name, mapping(this::loaderOf, toList())))
        .entrySet()
        .stream()
        .filter(copies -> copies.getValue().size() > 1)
        .map(
            copies ->
                new Duplicate(
                    copies.getKey(),
                    copies.getValue().size(),
                    copies.getValue().stream().distinct().sorted().toList()))
        .sorted(
            Comparator.comparingLong(Duplicate::copies)
                .reversed()
                .thenComparing(Duplicate::className))
        .toList();
  }

  private String loaderOf(HeapClass type) {
    return type.loader() == HeapGraph.NONE
        ? BOOT
        : heap.graph().classOf(type.loader()).stableName();
  }
}
