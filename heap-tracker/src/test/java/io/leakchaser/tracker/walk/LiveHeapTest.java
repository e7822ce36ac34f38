package io.leakchaser.tracker.walk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.leakchaser.tracker.census.Census;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.run.Clock;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Walks of this JVM, whose tables are too small for what the tests put in it. */
@SuppressWarnings({"UnusedVariable", "JdkObsolete"}) // The walk reads the fields of every shape.
class LiveHeapTest {
  private static final int ROOM = 130_000;
  private static final int ENTRIES = 150_000;
  private static final String KEY = Store.class.getName() + ".kept";

  private static final class Store {
    static Object kept;
  }

  private static final class Link {
    Link next;
    final byte[] data = new byte[48];
  }

  /** Each has a link of a second chain, which may lead back to it. */
  private static final class Scope {
    Scope previous;
    Span span;
  }

  private static final class Span {
    Span parent;
    Scope scope;
  }

  private record TwoChains(Link one, Link other) {}

  private record Table(Map<?, ?> entries) {}

  private record Bean(List<Integer> items) {}

  private static final class Fork {
    Fork left;
    Fork right;
  }

  /** Each entry is in a bucket, and in two lists of different orders. */
  private static final class Cache extends AbstractMap<Object, Object> {
    static final class Entry {
      Entry next;
      Entry newer;
      Entry older;
      Entry hotter;
      Entry colder;
      final Object key = new Object();
      final Object value = new Object();
    }

    final Entry[] table = new Entry[1 << 18];
    Entry newest;
    Entry hottest;

    Cache() {
      Random random = new Random(1);
      List<Entry> all = Stream.generate(Entry::new).limit(ENTRIES).collect(Collectors.toList());
      for (Entry entry : all) {
        int slot = random.nextInt(table.length);
        entry.next = table[slot];
        table[slot] = entry;
        entry.older = newest;
        Optional.ofNullable(newest).ifPresent(last -> last.newer = entry);
        newest = entry;
      }
      Collections.shuffle(all, random);
      for (Entry entry : all) {
        entry.colder = hottest;
        Optional.ofNullable(hottest).ifPresent(last -> last.hotter = entry);
        hottest = entry;
      }
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
      throw new UnsupportedOperationException();
    }
  }

  private final LiveHeap heap = new LiveHeap(() -> List.of(Store.class), null, null);

  @AfterEach
  void dropWhatWasKept() {
    Store.kept = null;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "list",
        "deque",
        "map",
        "linked map",
        "tree map",
        "queue",
        "two-ended queue",
        "linked list",
        "chain",
        "tree",
        "skip list",
        "cache",
        "linked members",
        "cleared keys"
      })
  void whatDoesNotFitIsCountedWithinATenth(String shape) {
    Store.kept =
        switch (shape) {
          case "list" -> fill(new ArrayList<>());
          case "deque" -> fill(new ArrayDeque<>());
          case "map" -> fill(Collections.newSetFromMap(new ConcurrentHashMap<>()));
          case "linked map" -> fill(new LinkedHashSet<>());
          case "tree map" -> fill(new TreeSet<>());
          case "queue" -> fill(new ConcurrentLinkedQueue<>());
          case "two-ended queue" -> fill(new ConcurrentLinkedDeque<>());
          case "linked list" -> fill(new LinkedList<>());
          case "cleared keys" -> clearedKeys(new ReferenceQueue<>());
          case "skip list" -> fill(new ConcurrentSkipListSet<>());
          case "cache" -> new Cache();
          case "linked members" ->
              Stream.iterate(chain(), Objects::nonNull, link -> link.next).toList();
          case "chain" -> chain();
          default -> tree(ENTRIES);
        };

    Reading part = count(ROOM, () -> false);
    Reading whole = count(10 * ROOM, () -> false);

    assertThat(whole.entries()).isCloseTo(ENTRIES, withinPercentage(0.1));
    assertThat(part.entries()).isCloseTo(whole.entries(), withinPercentage(10));
    assertThat(part.bytes()).isCloseTo(whole.bytes(), withinPercentage(10));
  }

  @ParameterizedTest
  @ValueSource(ints = {ROOM / 2, ROOM, 2 * ROOM})
  void clearedKeysAreCountedOnceThoughTheirQueueIsCopiedToo(int room) {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    Store.kept = List.of(queue, new Table(clearedKeys(queue)));

    assertThat(count(Table.class.getName() + ".entries", room, () -> false).entries())
        .isCloseTo(ENTRIES, withinPercentage(0.1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void twoChainsStayApartThoughSomeOfTheirLinksHaveTheSameHash(int twins) {
    int length = 10_000;
    List<Link> one = Stream.generate(Link::new).limit(length).collect(Collectors.toList());
    List<Link> other = Stream.generate(Link::new).limit(length).collect(Collectors.toList());
    for (int i = 0; i < twins; i++) {
      Map<Integer, Link> byHash = new HashMap<>();
      Link twin = null;
      while (twin == null) {
        Link link = new Link();
        twin = byHash.put(System.identityHashCode(link), link);
        one.set(1_000 + 3_000 * i, link);
      }
      other.set(8_000 - 3_000 * i, twin);
    }
    for (int i = 1; i < length; i++) {
      one.get(i - 1).next = one.get(i);
      other.get(i - 1).next = other.get(i);
    }
    Store.kept = new TwoChains(one.get(0), other.get(0));

    for (String field : List.of(".one", ".other")) {
      assertThat(count(TwoChains.class.getName() + field, 10 * ROOM, () -> false).entries())
          .isCloseTo(length, withinPercentage(1));
    }
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aChainBesideAnotherIsNotCountedForEachLink(boolean leadsBack, boolean fromTheSpans) {
    Scope head = null;
    for (int i = 0; i < ENTRIES; i++) {
      Scope scope = new Scope();
      scope.previous = head;
      scope.span = new Span();
      scope.span.parent = head == null ? null : head.span;
      scope.span.scope = leadsBack ? scope : null;
      head = scope;
    }
    Store.kept = fromTheSpans ? head.span : head;

    Reading part = count(ROOM, () -> false);
    Reading whole = count(10 * ROOM, () -> false);

    // The second chain's links are entries too, where the shortest paths run along it.
    assertThat(part.entries()).isBetween(ENTRIES * 9L / 10, 2L * ENTRIES);
    // Only what was copied, at 24 bytes each, can count both for itself and in a chain's sample.
    assertThat(part.bytes()).isBetween(whole.bytes() / 3, whole.bytes() + 24L * ROOM);
  }

  @Test
  void everyMemberOfARegistryIsSeenInAHeapThatDoesNotFit() {
    Map<Integer, Object> beans = new HashMap<>();
    List<Object> others =
        Stream.generate(
                () ->
                    Proxy.newProxyInstance(
                        new ClassLoader() {}, new Class<?>[] {Runnable.class}, (p, m, a) -> null))
            .limit(60)
            .toList();
    IntStream.range(0, 2_000).forEach(i -> beans.put(i, others.get(i % others.size())));
    Stream.of(7, 700, 1_999)
        .forEach(i -> beans.put(i, new Bean(new ArrayList<>(List.of(1, 2, 3, 4)))));
    Store.kept =
        List.of(
            beans,
            Stream.generate(() -> Stream.generate(Link::new).limit(2_000).toList())
                .limit(200)
                .toList());

    assertThat(count(Bean.class.getName() + ".items", ROOM, () -> false).entries()).isEqualTo(12);
  }

  @Test
  void aMapThatResizesDuringTheWalkIsCountedOnce() {
    Set<Integer> set = ConcurrentHashMap.newKeySet();
    Store.kept = set;
    IntStream.range(0, 40_000).forEach(set::add);

    long counted =
        count(
                ROOM,
                () -> !set.addAll(IntStream.range(set.size(), set.size() + 500).boxed().toList()))
            .entries();

    assertThat(counted).isBetween(40_000L, (long) set.size());
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 15, 25, 40})
  void aSampledMapThatIsResizedDuringTheWalkKeepsItsSize(int look) {
    Random random = new Random(1);
    Map<Long, Long> map = randomKeys(random, 196_600);
    Store.kept = map;
    int[] looks = {0};

    Reading part =
        count(
            ROOM,
            () -> {
              if (++looks[0] == look) {
                map.putAll(randomKeys(random, 10));
              } else if (looks[0] == 2 * look) {
                System.gc();
              }
              return false;
            });

    assertThat(part.bytes()).isCloseTo(count(10 * ROOM, () -> false).bytes(), withinPercentage(15));
  }

  @Test
  void aMapsBucketsAreCopiedWholeThoughOtherMapsAreResizedMeanwhile() {
    Random random = new Random(1);
    List<Map<Long, Long>> small = Stream.generate(() -> randomKeys(random, 380)).limit(30).toList();
    Store.kept = List.of(small, new Table(randomKeys(random, ENTRIES)));
    Iterator<Map<Long, Long>> toResize = small.iterator();

    Reading table =
        count(
            Table.class.getName() + ".entries",
            10 * ROOM,
            () -> {
              if (toResize.hasNext()) {
                toResize.next().putAll(randomKeys(random, 10));
              }
              return false;
            });

    assertThat(table.countOf(Long.class.getName(), false))
        .isCloseTo(ENTRIES, withinPercentage(0.1));
  }

  private static Map<Long, Long> randomKeys(Random random, int size) {
    Map<Long, Long> map = new ConcurrentHashMap<>();
    random.longs(size).forEach(key -> map.put(key, key));
    return map;
  }

  @Test
  void aWalkKeepsNothingAliveWhileItGoesOn() {
    Store.kept = IntStream.range(0, ENTRIES).mapToObj(i -> new Link()).toList();
    WeakReference<Object> first = new WeakReference<>(((List<?>) Store.kept).get(0));
    int[] looks = {0};
    boolean[] died = {false};

    count(
        10 * ROOM,
        () -> {
          if (++looks[0] == 100) {
            Store.kept = null;
            System.gc();
            died[0] = first.refersTo(null);
          }
          return false;
        });

    assertThat(died[0]).isTrue();
  }

  @Test
  void theSelfTestPassesOnAJdkThatIsKnown() {
    assertThatCode(() -> WalkSelfTest.run(heap)).doesNotThrowAnyException();
  }

  @Test
  void theSelfTestNamesAnInternalThatHasChanged() {
    ClassFields blind =
        new ClassFields() {
          @Override
          public Declared of(Class<?> type, boolean statics) {
            return statics ? null : new ReflectedFields().of(type, false);
          }

          @Override
          public Object staticReference(Class<?> type, long key) {
            return null;
          }

          @Override
          public long staticNumber(Class<?> type, long key, char sort) {
            return 0;
          }
        };

    assertThatThrownBy(() -> WalkSelfTest.run(new LiveHeap(List::of, blind, null)))
        .hasMessageContaining("a static field");
  }

  /** The walk asks now and then whether it is cancelled, which is when the heap can be changed. */
  private Reading count(int room, BooleanSupplier meanwhile) {
    return count(KEY, room, meanwhile);
  }

  @Test
  void aLocalThatAThreadHasReadIsARootOnlyUntilItsMethodReturns() throws Exception {
    List<String> rows = List.of("a local variable of " + getClass().getName() + ".readLocals");
    Object local = new Object();
    FutureTask<List<Long>> roots =
        new FutureTask<>(
            () ->
                List.of(
                    readLocals(local, () -> rootsOfReadLocals(rows)),
                    rootsOfReadLocals(List.of()),
                    rootsOfReadLocals(rows)));
    // Only the outermost frames of a deep stack are read.
    new Thread(roots).start();

    assertThat(roots.get()).extracting(count -> count > 0).containsExactly(true, true, false);
  }

  private long readLocals(Object local, LongSupplier meanwhile) {
    // The threads read theirs once after each walk.
    rootsOfReadLocals(List.of());
    heap.useOwnLocals().readThisThread();
    try {
      return meanwhile.getAsLong();
    } finally {
      Reference.reachabilityFence(local);
    }
  }

  private long rootsOfReadLocals(List<String> changingRows) {
    heap.useOwnLocals().dropReturned(changingRows);
    LiveHeap.Limits limits = new LiveHeap.Limits(ROOM, ROOM, 1 << 24, 0, () -> false);
    try (LiveGraph graph = heap.walk(limits, new Clock()).graph()) {
      return graph.roots.stream()
          .filter(root -> String.valueOf(root.method()).endsWith(".readLocals"))
          .count();
    }
  }

  private Reading count(String key, int room, BooleanSupplier meanwhile) {
    LiveHeap.Limits limits = new LiveHeap.Limits(room, room, 1 << 24, 0, meanwhile);
    try (LiveGraph graph = heap.walk(limits, new Clock()).graph()) {
      assertThat(graph.size()).isLessThanOrEqualTo(room + room / 100);
      return new Census(SearchedHeap.ofWalk(graph, graph.collections(), graph.layout()), Map.of())
          .readings()
          .get(key);
    }
  }

  private static Collection<Integer> fill(Collection<Integer> collection) {
    IntStream.range(0, ENTRIES).forEach(i -> collection.add(1_000 + i));
    return collection;
  }

  /** They wait in one queue, in which each leads to another. */
  private static Map<Object, Object> clearedKeys(ReferenceQueue<Object> queue) {
    Map<Object, Object> map = new ConcurrentHashMap<>();
    for (int i = 0; i < ENTRIES; i++) {
      WeakReference<Object> key = new WeakReference<>(map, queue);
      key.enqueue();
      map.put(key, new Object());
    }
    return map;
  }

  private static Link chain() {
    Link head = null;
    for (int i = 0; i < ENTRIES; i++) {
      Link link = new Link();
      link.next = head;
      head = link;
    }
    return head;
  }

  private static Fork tree(int size) {
    if (size == 0) {
      return null;
    }
    Fork fork = new Fork();
    fork.left = tree(size / 2);
    fork.right = tree((size - 1) / 2);
    return fork;
  }
}
