package io.leakchaser.tracker.census;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Describes some rows of a census in full: what piles up in each, and what that retains. */
public final class Piles {
  /** Two holders keep the same objects if this share of one is the other's too. */
  private static final double SAME_OBJECTS = 0.3;

  private static final int FEWEST_IN_COMMON = 4;

  /** Counts that are this close are equal, as a walk reads them at different moments. */
  public static final double EQUAL_COUNTS = 0.05;

  /** A holder with less of the heap than this is not among the largest. */
  private static final double LEAST_SHARE = 0.0005;

  private static final long MOST_ARCHIVED_BYTES = 2 << 20;

  /**
   * Which rows to describe.
   *
   * @param growing by their keys, with the reading from which each has grown
   * @param others the keys of rows that are wanted too, unless they lie inside those
   * @param largest how many of the largest holders are wanted too
   * @param everyMarked whether each holder of a marked object is
   */
  public record Wanted(
      Map<String, Reading> growing, Set<String> others, int largest, boolean everyMarked) {}

  private final Census census;
  private final PathTree tree;
  private final Map<Row, Reading> earlier = new LinkedHashMap<>();
  private final Set<Row> described = new LinkedHashSet<>();
  private final RowLabels labels;
  private final Territories territories;

  /**
   * What a reader would rather be told: the application's classes, and values before their keys.
   */
  public static double interestOf(SearchedHeap heap, HeapClass type, boolean areKeys) {
    return (heap.roles().isJdk(type) ? 1 : 8) * (areKeys ? 0.2 : 1);
  }

  /** Each marked object is a number in the graph, or NONE. */
  public static List<Pile> of(Census census, Wanted wanted, int[] marked) {
    return new Piles(census, wanted).describe(wanted, marked);
  }

  private Piles(Census census, Wanted wanted) {
    this.census = census;
    tree = census.heap.tree();
    for (Row row : census.rows.all) {
      Reading before = row.entries + row.dataBytes > 0 ? wanted.growing().get(row.key()) : null;
      if (before != null) {
        earlier.put(row, before);
      }
    }
    described.addAll(earlier.keySet());
    // Where something grows, a large holder inside it is a part of it.
    if (wanted.largest() > 0 && earlier.isEmpty()) {
      described.addAll(largest(new RowLabels(census, List.of()), wanted.largest()));
    }
    labels = new RowLabels(census, described);
    if (wanted.largest() > 0 && !earlier.isEmpty()) {
      described.addAll(largest(labels, wanted.largest()));
    }
    territories = new Territories(census.heap, labels, census.rows.all.size() + 1);
    territories.overlaps().forEach(this::joinIfOneBug);
  }

  private List<Row> largest(RowLabels by, int most) {
    double[] bytes = new double[census.rows.all.size() + 1];
    for (int position = 0; position < tree.size(); position++) {
      bytes[by.at(position)] += census.weightAt(position) * census.heap.bytesOf(tree.at(position));
    }
    return census.rows.all.stream()
        .filter(row -> bytes[RowLabels.of(row)] > LEAST_SHARE * census.liveBytes() && isHolder(row))
        .sorted(Comparator.comparingDouble(row -> -bytes[RowLabels.of(row)]))
        .limit(most)
        .toList();
  }

  /** A loaded class or a running thread is none, unless it is one of a large crowd. */
  private boolean isHolder(Row row) {
    if (row.form != Holding.Form.ROOT) {
      return !row.isCrowd() || RowLabels.isLargeCrowd(row);
    }
    // HotSpot keeps the objects from its class-data archive in one array, as a JNI global.
    Root root = tree.root(tree.at(row.largestTop));
    return root != null
        && root.kind() != Root.Kind.SYSTEM_CLASS
        && (root.kind() != Root.Kind.JNI_GLOBAL || row.bytes >= MOST_ARCHIVED_BYTES);
  }

  private void joinIfOneBug(Territories.Overlap overlap) {
    Row from = labels.row(overlap.from);
    Row to = labels.row(overlap.to);
    boolean bothGrow = earlier.containsKey(from) && earlier.containsKey(to);
    boolean many = overlap.copied >= FEWEST_IN_COMMON;
    // Any two holders may share some constants, and one node whose hash is another's.
    boolean byBytes =
        many
            && overlap.bytes - overlap.bytesOfTheLargest
                >= SAME_OBJECTS * territories.bytesOf(overlap.to)
            && (from.entries > 1 || from.inside != null);
    boolean byNumber =
        many && bothGrow && overlap.objects >= SAME_OBJECTS * Math.min(gain(from), gain(to));
    // Shortest paths reach the old half of a list from its head and the young half from its tail.
    // One link into the middle of a stranger is two nodes with one hash, which a walk takes for
    // one.
    boolean endsOfAChain =
        labels.isMeasured(overlap.from)
            && overlap.links > 0
            && from.entries > 1
            && to.entries > 1
            && (overlap.links >= FEWEST_IN_COMMON
                || overlap.hasTheFirst
                || territories.isMutual(overlap));
    if (byBytes || byNumber || endsOfAChain) {
      territories.join(overlap.from, overlap.to);
      if (isHolder(from)) {
        described.add(from);
      }
    }
  }

  private double gain(Row row) {
    return row.correction() * row.entries - earlier.getOrDefault(row, Reading.NOTHING).entries();
  }

  private List<Pile> describe(Wanted wanted, int[] marked) {
    for (Row row : census.rows.all) {
      boolean hasMemory = territories.bytesOf(RowLabels.of(row)) > 0;
      if (hasMemory && row.entries + row.dataBytes > 0 && wanted.others().contains(row.key())) {
        described.add(row);
      }
    }
    for (int i = 0; wanted.everyMarked() && i < marked.length; i++) {
      if (tree.isAlive(marked[i]) && isHolder(labels.row(labels.at(tree.rank(marked[i]) - 1)))) {
        described.add(labels.row(labels.at(tree.rank(marked[i]) - 1)));
      }
    }
    Map<Row, Contents> contents = Contents.of(census, labels, described, earlier);
    joinSampledTwins(contents);
    territories.discountShared();
    Map<Integer, List<Row>> groups =
        described.stream().collect(Collectors.groupingBy(this::groupOf));
    Map<Integer, List<Integer>> marks = marksByGroup(marked, groups.keySet());
    List<Pile> piles = new ArrayList<>();
    for (List<Row> group : groups.values()) {
      Pile.Size size = sizeOf(group, contents);
      List<Integer> ofGroup = marks.getOrDefault(groupOf(group.get(0)), List.of());
      group.stream()
          .map(contents::get)
          .forEach(one -> piles.add(one.pile(size, one.sort(ofGroup, marked))));
    }
    piles.sort(Comparator.comparing((Pile pile) -> -pile.size().bytes()).thenComparing(Pile::key));
    return piles;
  }

  private int groupOf(Row row) {
    return territories.groupOf(RowLabels.of(row));
  }

  /**
   * Two thin samples of the same objects need have none in common, but they grow alike. Two fields
   * of one class that do are a container and its index.
   */
  private void joinSampledTwins(Map<Row, Contents> contents) {
    List<Row> sampled =
        earlier.keySet().stream()
            .filter(row -> Objects.requireNonNull(contents.get(row)).isSampled())
            .toList();
    for (Row one : sampled) {
      for (Row other : sampled) {
        Contents first = Objects.requireNonNull(contents.get(one));
        Contents second = Objects.requireNonNull(contents.get(other));
        if (first.isOfOwnClass()
            && one.isDeclaredBeside(other)
            && first.className().equals(second.className())
            && (double) first.membersCopied() * second.membersCopied()
                < FEWEST_IN_COMMON * FEWEST_IN_COMMON * one.entries
            && Math.abs(gain(one) - gain(other)) <= EQUAL_COUNTS * gain(one)) {
          territories.join(RowLabels.of(one), RowLabels.of(other));
        }
      }
    }
  }

  private Pile.Size sizeOf(List<Row> group, Map<Row, Contents> contents) {
    List<Contents> parts = group.stream().map(contents::get).toList();
    boolean estimated = parts.stream().anyMatch(Contents::isSampled);
    double[] bytes =
        group.stream()
            .mapToDouble(row -> row.correction() * territories.bytesOf(RowLabels.of(row)))
            .toArray();
    long[] direct = parts.stream().mapToLong(Contents::directBytes).toArray();
    // Each sample of the same objects is scaled up to all of them.
    boolean twice = parts.stream().filter(Contents::isSampled).count() > 1;
    return new Pile.Size(
        group.get(0).key(),
        Math.round(twice ? Arrays.stream(bytes).max().orElse(0) : Arrays.stream(bytes).sum()),
        twice ? Arrays.stream(direct).max().orElse(0) : Arrays.stream(direct).sum(),
        estimated);
  }

  private Map<Integer, List<Integer>> marksByGroup(int[] marked, Set<Integer> groups) {
    Map<Integer, List<Integer>> marks = new HashMap<>();
    for (int i = 0; i < marked.length; i++) {
      int group =
          tree.isAlive(marked[i]) ? territories.groupOf(labels.at(tree.rank(marked[i]) - 1)) : 0;
      if (groups.contains(group)) {
        marks.computeIfAbsent(group, k -> new ArrayList<>()).add(i);
      }
    }
    return marks;
  }

  /** An index or a timer for each entry of a bounded container goes with that container. */
  public static List<Pile> shareBounds(List<Pile> piles) {
    return piles.stream()
        .map(
            pile ->
                piles.stream()
                    .filter(
                        other ->
                            pile.bound() == null
                                && other.bound() != null
                                && other.bound().kind() != Bound.Kind.LOADED_CLASSES)
                    .filter(other -> other.size().group().equals(pile.size().group()))
                    .filter(other -> pile.count() <= (1 + EQUAL_COUNTS) * other.count())
                    .findFirst()
                    .map(other -> pile.with(other.bound()))
                    .orElse(pile))
        .toList();
  }
}
