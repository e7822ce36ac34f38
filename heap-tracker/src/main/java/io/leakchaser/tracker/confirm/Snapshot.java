package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.census.Census;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathSearch;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.suspect.Marker;
import io.leakchaser.tracker.suspect.Suspect;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is asked of a snapshot, and what it answers. Both pass between two JVMs. */
public final class Snapshot {
  /** How many tables the search and the violations take. */
  private static final int TABLES = 7;

  private Snapshot() {}

  /**
   * All that the reader needs besides the graph and the suspects.
   *
   * @param collections the names of the loaded classes that are a Map or a Collection
   * @param census the rows to describe, if the heap is to be counted too
   */
  public record Question(Set<String> collections, Layout layout, Piles.@Nullable Wanted census) {}

  /** The last three are empty unless a census was asked for. */
  public record Answer(
      List<Violation> violations,
      Map<String, Reading> readings,
      List<Pile> piles,
      long liveBytes) {}

  public static Answer read(
      HeapDump graph, Question question, List<Suspect> suspects, Consumer<String> progress) {
    graph.prepareTables(TABLES);
    Marker.Located located = Marker.locate(graph);
    int[] objects = located.objects();
    BitSet thatMatter = new BitSet();
    IntStream.concat(Arrays.stream(objects), Arrays.stream(located.deadlines()))
        .filter(object -> object != HeapGraph.NONE)
        .forEach(thatMatter::set);
    BlockOwners owners = new BlockOwners(graph, objects);
    owners.candidates().forEach(thatMatter::set);
    progress.accept(String.format(Locale.ROOT, "searching %,d objects", graph.size()));
    Roles roles = new Roles(graph, question.collections());
    PathTree tree =
        PathSearch.run(
            graph, roles, thatMatter, new TestFields(roles, located.testClass(), thatMatter));
    SearchedHeap heap = new SearchedHeap(graph, roles, tree, question.layout());
    progress.accept("finding holders");
    List<BlockOwners.Unfreed> blocks = owners.replace(objects, heap.tree());
    List<Violation> violations = new Violations(heap, suspects, located).all(blocks);
    if (question.census() == null) {
      return new Answer(violations, Map.of(), List.of(), 0);
    }
    Census census = new Census(heap, Map.of());
    Map<String, Reading> readings = census.readings();
    // Threads are told apart by who made them, which a snapshot does not show.
    readings.keySet().removeIf(key -> Census.holderOf(key).equals(Holding.THREADS));
    List<Pile> piles =
        Piles.of(census, question.census(), objects).stream()
            .filter(
                pile ->
                    Arrays.stream(heap.tree().path(pile.place().example()))
                        .noneMatch(roles::isOurs))
            .toList();
    return new Answer(violations, readings, piles, census.liveBytes());
  }
}
