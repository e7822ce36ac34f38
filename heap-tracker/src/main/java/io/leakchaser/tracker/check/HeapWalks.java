package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Analysis;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.report.Warning;
import io.leakchaser.tracker.walk.Gauge;
import io.leakchaser.tracker.walk.LiveGraph;
import io.leakchaser.tracker.walk.LiveHeap;
import io.leakchaser.tracker.walk.Pace;
import io.leakchaser.tracker.watch.Effort;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.Sighting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Finds the holders of the suspects by walking the live heap, while the application runs. */
final class HeapWalks {
  // A walk copies one object for so many bytes of the heap's maximum, within these limits.
  private static final int HEAP_BYTES_FOR_EACH_OBJECT = 512;
  private static final int FEWEST_OBJECTS = 1 << 20;
  private static final int MOST_OBJECTS = 4 << 20;

  // What a walk takes of the Java heap, doubled to leave the application room.
  private static final int BYTES_FOR_EACH_OBJECT = 16;
  private static final int BYTES_FOR_EACH_SUSPECT = 600;

  /** The JVM's own classes and their statics take about this many objects. */
  private static final int FEWEST_USEFUL_OBJECTS = 100_000;

  private static final int SAMPLES_OF_A_SITE_WHEN_SHORT = 1_000;

  private final Heap heap;
  private final HeapLevel level;

  HeapWalks(Heap heap, HeapLevel level) {
    this.heap = heap;
    this.level = level;
  }

  /** Where memory or time is short, a large leak is what matters, and a few samples show it. */
  void spare(Suspects suspects) {
    if (level.isFilling() || objectsThatFit(suspects) < 4 * FEWEST_OBJECTS) {
      suspects.thinEachSiteTo(SAMPLES_OF_A_SITE_WHEN_SHORT);
    }
  }

  /** An automatic walk must never be what exhausts the heap. */
  boolean hasRoomFor(Suspects suspects) {
    return objectsThatFit(suspects) >= FEWEST_USEFUL_OBJECTS;
  }

  private long objectsThatFit(Suspects suspects) {
    long free =
        level.max() - level.bytes() - (long) BYTES_FOR_EACH_SUSPECT * suspects.records().size();
    return free / BYTES_FOR_EACH_OBJECT;
  }

  /**
   * @param longestPause for reading the threads' local variables
   * @param seconds of work, after which the walk makes do with what it has
   */
  Look walk(
      Suspects suspects,
      Question question,
      Duration longestPause,
      double seconds,
      Effort effort,
      Pace pace) {
    long wanted =
        Math.max(FEWEST_OBJECTS, Math.min(MOST_OBJECTS, level.max() / HEAP_BYTES_FOR_EACH_OBJECT));
    int objects = (int) Math.max(FEWEST_USEFUL_OBJECTS, Math.min(wanted, objectsThatFit(suspects)));

    List<Tracked> records = suspects.records();
    List<Object> blocks =
        records.stream()
            .filter(suspects::isBlock)
            .map(Tracked::get)
            .filter(Objects::nonNull)
            .toList();
    try (LiveGraph graph =
        heap.live()
            .walk(
                records,
                blocks,
                new LiveHeap.Limits(
                    objects, Math.min(objects, effort.objects), seconds, longestPause),
                pace)) {
      // In a part of the heap, a block that seems to have no owner may have one.
      int[] found =
          records.stream()
              .mapToInt(
                  record ->
                      graph.isComplete() || !suspects.isBlock(record)
                          ? graph.referentOf(record)
                          : HeapGraph.NONE)
              .toArray();
      IntStream.range(0, found.length)
          .filter(i -> found[i] != HeapGraph.NONE)
          .forEach(i -> records.get(i).markSeenAlive());
      int[] deadlines =
          records.stream().map(Suspects::deadline).mapToInt(graph::referentOf).toArray();
      List<Sighting> sightings =
          Analysis.ofWalk(
                  graph,
                  question,
                  suspects.described(),
                  new Analysis.Located(found, deadlines, graph.isComplete()),
                  suspects::markDeadEntry)
              .stream()
              .map(
                  group ->
                      Sightings.of(
                          group,
                          suspects,
                          group.route() == null ? null : new Gauge(graph, group.route())))
              .toList();
      List<TransactionType> immortal =
          suspects.types().stream()
              .filter(
                  type ->
                      type.identifiersStayAlive(
                          witness -> graph.referentOf(witness) != HeapGraph.NONE))
              .toList();
      heap.debug(
          "Walked "
              + (graph.isComplete() ? "all " : "")
              + graph.size()
              + " objects for "
              + records.size()
              + " samples in "
              + Math.round(1000 * pace.secondsWorked())
              + " ms of work since "
              + Math.round(1000 * suspects.now().seconds())
              + " ms, with "
              + (level.bytes() >> 20)
              + " MB in use, and found "
              + sightings.size()
              + " holders");
      return new Look(
          sightings, graph.isComplete(), graph.bytes(), immortal, gaps(graph, !blocks.isEmpty()));
    }
  }

  private List<Warning> gaps(LiveGraph graph, boolean hasBlocks) {
    List<Warning> gaps = new ArrayList<>();
    if (!graph.hasLocals()) {
      gaps.add(
          new Warning(
              "locals-unseen",
              "What only local variables hold was not checked, as "
                  + (heap.live().seesLocals()
                      ? "reading them would have taken longer than maxPause."
                      : "the agent's native library could not be loaded.")
                  + " The command check PID --snapshot sees it."));
    }
    if (hasBlocks && !graph.isComplete()) {
      gaps.add(
          new Warning(
              "blocks-unseen",
              "Off-heap blocks were not checked, as the heap is too large to search for their owners without a pause. The command check PID --snapshot does so."));
    }
    return gaps;
  }
}
