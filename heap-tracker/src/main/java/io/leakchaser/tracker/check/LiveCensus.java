package io.leakchaser.tracker.check;

import io.leakchaser.tracker.census.Census;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.code.Inquiries;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.run.Stalls;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.track.Tracked;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.walk.Addresses;
import io.leakchaser.tracker.walk.LiveFields;
import io.leakchaser.tracker.walk.LiveGraph;
import io.leakchaser.tracker.walk.LiveHeap;
import io.leakchaser.tracker.walk.OwnLocals;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.Watch;
import io.leakchaser.tracker.watch.Watches;
import io.leakchaser.tracker.watch.Witnesses;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts the live heap while the application runs, and adds the result to a survey. */
final class LiveCensus {
  // How many objects a walk takes of the large structures. More would only make it rarer.
  private static final int SAMPLED_UNASKED = 50_000;
  private static final int SAMPLED_WHEN_ASKED = 250_000;

  // What a walk's tables may take: of the agent's 48 MB, and of its 2% of the heap's maximum.
  private static final long TABLE_BYTES = 12 << 20;
  private static final double TABLE_SHARE = 0.015;
  private static final int MOST_OBJECTS = 2_000_000;

  /** A compacting collection takes this much native memory for each object that has a hash. */
  private static final int BYTES_FOR_EACH_HASH = 16;

  private static final long HASH_BYTES = 6 << 20;
  private static final double HASH_SHARE = 0.005;

  /** A census takes about this much of the heap for each object of its limit, while it runs. */
  private static final int HEAP_BYTES_FOR_EACH_OBJECT = 40;

  static final Warning NARROW_PART_UNSEEN =
      new Warning(
          "heap-unseen",
          "The heap has more small structures than a walk has room for, so some holders were not counted. Two heap dumps and the command analyze see them all.");
  private static final Warning LOCALS_UNSEEN =
      new Warning(
          "locals-unseen",
          "What only local variables hold was not counted, as the threads could not be stopped for that and have yet to read their own. A later check sees it.");

  /** How a count is taken. */
  interface Manner {
    /** How long all threads may be stopped to read their variables. */
    long pauseNanos();

    boolean isAskedFor();

    boolean isCancelled();

    /** The walk is over, and has stopped all threads for so long. */
    void walked(long pausedNanos);

    /** Asked once the histories have the new counts. */
    boolean wantsDescription();
  }

  private final Tracker tracker;
  private final Heap heap;
  private final HeapLevel level;
  private final Inquiries inquiries;
  private final PoolWatch pools;
  private final @Nullable Inspection inspection;

  private LiveHeap.Locals locals = LiveHeap.Locals.ALL;
  private boolean describedLast;

  LiveCensus(Checker.Shared shared, PoolWatch pools) {
    this.pools = pools;
    inquiries = shared.inquiries();
    tracker = shared.tracker();
    heap = shared.heap();
    level = shared.level();
    inspection = shared.inspection();
    // These have initialisers, and the heap may be full when a later count needs them.
    Watches.preload();
    FrameStrings.isJdk("");
  }

  /** Whether the last walk went by the variables that the threads had read themselves. */
  boolean needsOwnLocals() {
    return locals != LiveHeap.Locals.ALL;
  }

  boolean hasJustDescribed() {
    return describedLast;
  }

  /**
   * Takes one census.
   *
   * @throws CancellationException if it was cancelled, or the heap has no room for it
   */
  void count(Survey survey, Manner manner) {
    describedLast = false;
    long began = heap.workNanos();
    Moment start = tracker.clock().now();
    UnfreedBlocks blocks = new UnfreedBlocks(tracker, inspection);

    Takers takers = survey.scope == null ? pools.takers() : new Takers(new HashMap<>());
    Addresses handles = takers.addresses();
    long lookedNanos = dropReturnedLocals(survey);
    LiveHeap.Walked walked =
        heap.live().walk(limits(manner), tracker.clock(), blocks.addresses(), handles);
    try (LiveGraph graph = walked.graph()) {
      Moment at = graph.timeline().middle();
      graph.timeline().beganAt(start);
      manner.walked(lookedNanos + walked.pausedNanos());
      long walkedAt = heap.workNanos();
      Census census =
          new Census(
              SearchedHeap.ofWalk(graph, graph.collections(), graph.layout()),
              threadOrigins(graph));
      Map<String, Reading> readings = census.readings();
      blocks.addReadings(readings, graph.isSampled());
      takers.addReadings(readings);
      locals = walked.locals();
      if (walked.coverage() != LiveHeap.Coverage.NARROW_PART) {
        survey.watches.lostSight();
      }
      survey.watches.record(graph.timeline(), readings, sightOf(walked));
      callWitnesses(survey, census, graph, start);
      if (survey.scope == null) {
        level.counted(at, census.liveBytes());
        pools.levels.counted();
      }
      // The next walk has the variables that this one has asked the threads for.
      if ((locals != LiveHeap.Locals.NONE_YET || manner.isAskedFor() || level.isNearlyFull())
          && manner.wantsDescription()) {
        survey.setGapsOfCensus(gaps(walked));
        describe(survey, census, graph, blocks, takers, handles.owned());
      }
      heap.debug(
          "Counted "
              + readings.size()
              + " rows in "
              + (graph.isSampled() ? "" : "all ")
              + graph.size()
              + " objects, with "
              + (census.liveBytes() >> 10)
              + " KB alive, after "
              + at.transactions()
              + " transactions and "
              + ((long) at.work() >> 10)
              + " KB of work, in "
              + (walkedAt - began) / 1_000_000
              + " + "
              + (heap.workNanos() - walkedAt) / 1_000_000
              + " ms"
              + (describedLast ? ", and described them" : "")
              + (walked.coverage() == LiveHeap.Coverage.NARROW_PART
                  ? ""
                  : ", without all of the narrow part"));
    }
  }

  /** Returns the longest that it can have stopped all threads. */
  private long dropReturnedLocals(Survey survey) {
    OwnLocals own = heap.live().ownLocals();
    if (own == null || locals != LiveHeap.Locals.OWN) {
      return 0;
    }
    List<String> rows = survey.watches.changingLocals();
    long began = System.nanoTime();
    own.dropReturned(rows);
    return System.nanoTime() - began;
  }

  private static Watches.Sight sightOf(LiveHeap.Walked walked) {
    if (walked.coverage() != LiveHeap.Coverage.NARROW_PART
        || walked.locals() == LiveHeap.Locals.NONE_YET) {
      return Watches.Sight.PART;
    }
    return walked.locals() == LiveHeap.Locals.ALL ? Watches.Sight.ALL : Watches.Sight.SOME_LOCALS;
  }

  /** Whether members stay tells a leak from a table that is loaded again and again. */
  private static void callWitnesses(Survey survey, Census census, LiveGraph graph, Moment start) {
    // By each row's largest container. No lambda, as the first counts are here too.
    Map<Integer, List<Reference<?>>> members = new HashMap<>();
    Set<Integer> tries = new HashSet<>();
    for (LiveGraph.Member member : graph.firstMembers()) {
      int top = census.topOfRow(member.array);
      if (top != HeapGraph.NONE) {
        members.putIfAbsent(top, new ArrayList<>());
        Objects.requireNonNull(members.get(top)).add(member);
        if (census.isInnerNode(member.type, member.array)) {
          tries.add(top);
        }
      }
    }
    // An immutable one replaces its nodes to add, and keeps its members all the same.
    members.keySet().removeAll(tries);
    Witnesses.Copied copied =
        new Witnesses.Copied() {
          @Override
          public boolean includes(Reference<?> member) {
            return graph.referentOf(member) != HeapGraph.NONE;
          }
        };
    for (Map.Entry<Integer, List<Reference<?>>> row : members.entrySet()) {
      Watch watch = survey.watches.get(census.keyOfRow(row.getKey()));
      if (watch != null) {
        int container = watch.latest().owners() == 1 ? graph.hashOf(row.getKey()) : 0;
        watch.callWitnesses(new Witnesses.Call(start.seconds(), container, row.getValue(), copied));
      }
    }
  }

  /** Runs the code of a count once, and returns only how long it stopped all threads. */
  long warmUp(Manner manner) {
    LiveHeap.Walked walked = heap.live().walk(limits(manner), new Clock());
    try (LiveGraph graph = walked.graph()) {
      new Census(SearchedHeap.ofWalk(graph, graph.collections(), graph.layout()), Map.of())
          .readings();
    }
    return walked.pausedNanos();
  }

  private LiveHeap.Limits limits(Manner manner) {
    long max = level.max();
    long objects =
        Math.min(
            MOST_OBJECTS,
            (TABLE_BYTES + (long) (TABLE_SHARE * max)) / LiveGraph.BYTES_FOR_EACH_OBJECT);
    long fitting = Math.max(SAMPLED_UNASKED, (max - level.live()) / HEAP_BYTES_FOR_EACH_OBJECT);

    BooleanSupplier cancelled =
        new BooleanSupplier() {
          /** Only once, or a walk would crawl from one collection to the next. */
          private boolean mayCollect = manner.isAskedFor();

          @Override
          public boolean getAsBoolean() {
            if (mayCollect && !HeapLevel.hasRoom()) {
              mayCollect = false;
              HeapLevel.makeRoom();
            }
            return manner.isCancelled() || !HeapLevel.hasRoom();
          }
        };
    if (cancelled.getAsBoolean()) {
      throw new CancellationException();
    }
    return new LiveHeap.Limits(
        (int) Math.min(objects, fitting),
        manner.isAskedFor() && manner.pauseNanos() > Stalls.SECOND
            ? SAMPLED_WHEN_ASKED
            : SAMPLED_UNASKED,
        (int)
            Math.min(
                2L * MOST_OBJECTS, (HASH_BYTES + (long) (HASH_SHARE * max)) / BYTES_FOR_EACH_HASH),
        manner.pauseNanos(),
        cancelled);
  }

  private List<Warning> gaps(LiveHeap.Walked walked) {
    List<Warning> gaps = new ArrayList<>();
    if (walked.coverage() == LiveHeap.Coverage.LITTLE) {
      gaps.add(NARROW_PART_UNSEEN);
    }
    if (locals == LiveHeap.Locals.NONE_YET) {
      gaps.add(LOCALS_UNSEEN);
    }
    return gaps;
  }

  private Map<Integer, String> threadOrigins(LiveGraph graph) {
    Map<Integer, String> origins = new HashMap<>();
    if (tracker.rareObjects().hasSeenThreads()) {
      for (Tracked record : tracker.ledger().threads()) {
        int thread = graph.referentOf(record);
        if (thread != HeapGraph.NONE) {
          origins.put(thread, FrameStrings.origin(record.stack()));
        }
      }
    }
    return origins;
  }

  private void describe(
      Survey survey,
      Census census,
      LiveGraph graph,
      UnfreedBlocks blocks,
      Takers takers,
      List<Addresses.Owned> handles) {
    List<Tracked> records = tracker.ledger().all();
    records.removeIf(record -> record.isBlock() || record instanceof Asserted);
    int[] marked =
        IntStream.concat(IntStream.of(graph.referentsOf(records)), blocks.owners()).toArray();
    records.addAll(blocks.owned());
    Piles.Wanted wanted = survey.wanted();
    List<Pile> piles = new ArrayList<>(Piles.of(census, wanted, marked));
    inquiries.see(piles, wanted.growing().keySet(), census.heap, graph, heap.live());
    piles.addAll(blocks.piles(records));
    Map<String, List<Integer>> owners =
        census.marksByRow(
            wanted.growing().keySet(), handles.stream().mapToInt(Addresses.Owned::owner).toArray());
    owners.replaceAll(
        (key, marks) -> marks.stream().map(mark -> handles.get(mark).index()).toList());
    List<Sighting> seen =
        survey.explain(piles, records).stream()
            .map(
                one ->
                    wanted.growing().containsKey(one.pile().key()) ? withAMember(one, census) : one)
            .toList();
    survey.saw(takers.join(seen, owners, survey.watches));
    tracker.regions().types().stream()
        .filter(
            type ->
                type.identifiersStayAlive(witness -> graph.referentOf(witness) != HeapGraph.NONE))
        .forEach(survey::sawAlive);
    wantStacks(survey, graph);
    describedLast = true;
  }

  /** So that its use can be watched although no member was sampled. */
  private static Sighting withAMember(Sighting seen, Census census) {
    int example = seen.pile().place().example();
    boolean isWanted =
        seen.members().isEmpty()
            && example != HeapGraph.NONE
            && census.heap.graph().classOf(example).stableName().equals(seen.pile().className());
    return isWanted
        ? seen.withMembers(List.of(LiveFields.weakly(census.heap.fieldsOf(example))))
        : seen;
  }

  /** Has the JVM sample densely the classes that pile up where no sample has been seen. */
  private void wantStacks(Survey survey, LiveGraph graph) {
    Set<String> names = new HashSet<>();
    for (Sighting seen : survey.piles()) {
      Watch watch = survey.watches.get(seen.pile().key());
      if (seen.makers() == Evidence.Makers.UNKNOWN
          && seen.stack().isEmpty()
          && watch != null
          && watch.rise() != null
          && seen.pile().bound() == null
          && seen.pile().nature() != Pile.Nature.CLASSES
          && seen.pile().nature() != Pile.Nature.UNFREED) {
        names.add(seen.pile().className());
      }
    }
    tracker
        .gate()
        .want(
            graph.classes().stream()
                .filter(type -> !names.isEmpty() && names.contains(type.stableName()))
                .<Class<?>>map(graph::loaded)
                .filter(Objects::nonNull)
                .toList());
  }
}
