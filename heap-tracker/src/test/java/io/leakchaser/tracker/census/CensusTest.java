package io.leakchaser.tracker.census;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.graph.SmallGraph;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.SearchedHeap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The holder rule, the counts and the merging, on heaps of a few hundred objects. */
class CensusTest {
  private static final int MANY = 300;
  private static final String SESSION = "app.Session";
  private static final Set<String> COLLECTIONS =
      Set.of("java.util.ArrayList", "java.util.concurrent.LinkedBlockingQueue");

  private final SmallGraph heap = new SmallGraph();

  @Test
  void theHolderIsTheLastFieldOutsideAContainer() {
    heap.setStatic(
        "app.Audit",
        "INSTANCE",
        heap.set(heap.object("app.Audit"), "recent", heap.list(sessions())));

    Pile pile = onlyPile();

    assertThat(pile.place().holder()).isEqualTo("app.Audit.recent");
    assertThat(pile.className()).isEqualTo(SESSION);
    assertThat(pile.count()).isEqualTo(MANY);
    assertThat(pile.size().bytes()).isEqualTo((MANY + 2) * SmallGraph.OBJECT_BYTES);
  }

  @Test
  void theClassIsWhatPilesUpAndNotItsParts() {
    heap.setStatic(
        "app.Audit",
        "all",
        heap.list(each(i -> heap.set(heap.object(SESSION), "cart", heap.object("app.Cart")))));

    assertThat(onlyPile().className()).isEqualTo(SESSION);
  }

  @Test
  void aLoneMemberIsCountedOnlyIfItIsLarge() {
    int[] routes = IntStream.range(0, 20_000).map(i -> heap.object("app.Route")).toArray();
    int table = heap.set(heap.object("app.Table"), "routes", heap.array(routes));
    heap.setStatic("app.Router", "generations", heap.list(table));
    heap.setStatic("app.Router", "listeners", heap.list(heap.object("app.Listener")));

    Map<String, Reading> readings = census().readings();

    assertThat(readings).containsOnlyKeys("app.Router.generations", "app.Table.routes");
    assertThat(readings.get("app.Router.generations").entries()).isOne();
  }

  @Test
  void aSetPilesUpItsKeysAndNotTheValueThatTheyShare() {
    int present = heap.object("java.lang.Object");
    heap.setStatic("java.util.HashSet", "PRESENT", present);
    heap.setStatic(
        "app.Audit",
        "names",
        heap.array(
            each(
                i ->
                    heap.set(
                        heap.set(heap.object("java.util.HashMap$Node"), "key", heap.text("")),
                        "value",
                        present))));

    assertThat(onlyPile().className()).isEqualTo("java.lang.String");
  }

  @Test
  void aChainIsHeldByTheFieldBeforeItsFirstLinkAndCountsEveryLink() {
    int head = HeapGraph.NONE;
    for (int session : sessions()) {
      head = heap.set(session, "previous", head);
    }
    heap.setStatic("app.Log", "INSTANCE", heap.set(heap.object("app.Log"), "latest", head));

    Pile pile = onlyPile();

    assertThat(pile.place().holder()).isEqualTo("app.Log.latest");
    assertThat(pile.count()).isBetween(MANY - 1L, (long) MANY);
  }

  @Test
  void aTableOfGrowingListsHasNoBound() {
    heap.setStatic(
        "app.Index",
        "shards",
        heap.array(IntStream.range(0, 10).map(shard -> heap.list(sessions())).toArray()));

    assertThat(piles())
        .filteredOn(pile -> pile.className().equals(SESSION))
        .extracting(pile -> pile.place().holder(), Pile::bound)
        .containsExactly(tuple("app.Index.shards", null));
  }

  @Test
  void aTableWithOneObjectInEachSlotIsBoundedByItsLength() {
    int[] slots =
        IntStream.concat(IntStream.of(sessions()), IntStream.generate(() -> HeapGraph.NONE))
            .limit(1024)
            .toArray();
    heap.setStatic("app.Index", "slots", heap.array(slots));

    assertThat(onlyPile().bound())
        .isEqualTo(new Bound(Bound.Kind.FIXED_TABLE, 1024, "app.Index", "slots"));
  }

  @Test
  void aQueueStatesItsCapacity() {
    int head = HeapGraph.NONE;
    for (int session : sessions()) {
      int node =
          heap.set(heap.object("java.util.concurrent.LinkedBlockingQueue$Node"), "item", session);
      head = heap.set(node, "next", head);
    }
    int queue = heap.set(heap.object("java.util.concurrent.LinkedBlockingQueue"), "head", head);
    heap.setStatic("app.Inbox", "waiting", heap.setNumber(queue, "capacity", 5_000));

    assertThat(onlyPile().bound()).isEqualTo(new Bound(Bound.Kind.ENTRIES, 5_000));
  }

  @ParameterizedTest
  @CsvSource({"vertx-web.sessions, true", "prices, false"})
  void aGeneralMapExpiresOnlyIfItIsTheSessionStore(String name, boolean expires) {
    int map =
        heap.set(
            heap.object("io.vertx.core.shareddata.impl.LocalMapImpl"),
            "map",
            heap.list(sessions()));
    heap.setStatic("app.Server", "shared", heap.set(map, "name", heap.text(name)));

    assertThat(onlyPile().bound())
        .isEqualTo(expires ? new Bound(Bound.Kind.EXPIRY, Bound.NO_LIMIT) : null);
  }

  @Test
  void holdersOfTheSameObjectsAreOneGroupAndOthersAreNot() {
    int[] sessions = sessions();
    heap.setStatic("app.Audit", "all", heap.list(sessions));
    heap.setStatic("app.Index", "all", heap.list(sessions));
    heap.setStatic("app.Mail", "unsent", heap.list(each(i -> heap.object("app.Letter"))));

    assertThat(
            piles().stream()
                .collect(
                    Collectors.groupingBy(
                        pile -> pile.size().group(),
                        Collectors.mapping(Pile::key, Collectors.toSet())))
                .values())
        .containsExactlyInAnyOrder(
            Set.of("app.Audit.all", "app.Index.all"), Set.of("app.Mail.unsent"));
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 2"})
  void twoChainsAreOneGroupOnlyIfOneContinuesInTheOther(boolean continues, int groups) {
    int[] older = sessions();
    int[] newer = sessions();
    for (int i = 1; i < MANY; i++) {
      heap.set(older[i], "previous", older[i - 1]);
      heap.set(newer[i], "previous", newer[i - 1]);
    }
    // A walk sees a link into the middle where two objects have one hash.
    heap.set(newer[0], "previous", older[continues ? MANY - 1 : MANY / 2]);
    // Strangers also share a few constants, such as small Integers.
    for (int i = 1; i <= 10; i++) {
      int constant = heap.object("java.lang.Integer");
      heap.set(older[MANY - i], "key", constant);
      heap.set(newer[MANY - 20 - i], "key", constant);
    }
    heap.setStatic("app.Log", "saved", older[MANY - 1]);
    heap.setStatic("app.Editor", "latest", newer[MANY - 1]);

    assertThat(piles().stream().map(pile -> pile.size().group()).distinct()).hasSize(groups);
  }

  @Test
  void whatOnlyAWeakReferenceKeepsIsDead() {
    HeapClass weak = heap.type("java.lang.ref.WeakReference", heap.type("java.lang.ref.Reference"));
    heap.setStatic(
        "app.Audit", "all", heap.set(heap.object(weak), "referent", heap.list(sessions())));

    assertThat(piles()).isEmpty();
  }

  @Test
  void aStaticIsPreferredToAShorterPathFromALocalVariable() {
    int list = heap.list(sessions());
    heap.setLocal(heap.thread(), "app.Worker.run", list);
    heap.setStatic("app.Audit", "INSTANCE", heap.set(heap.object("app.Audit"), "recent", list));

    Pile.Place place = onlyPile().place();

    assertThat(place.holder()).isEqualTo("app.Audit.recent");
    assertThat(place.localOf()).isNull();
  }

  @Test
  void aLocalVariableCanBeTheRoot() {
    heap.setLocal(
        heap.thread(),
        "app.Consumer.poll",
        heap.set(heap.object("app.Handler"), "retries", heap.list(sessions())));

    Pile.Place place = onlyPile().place();

    assertThat(place.holder()).isEqualTo("app.Handler.retries");
    assertThat(place.localOf()).isNotNull();
  }

  @Test
  void runningThreadsHaveNoFieldToBlame() {
    heap.setStatic("app.Pool", "all", heap.array(each(i -> heap.thread())));

    assertThat(onlyPile().place().holder()).isEqualTo(Holding.THREADS);
  }

  @Test
  void whereTheJdkAloneHoldsThemTheHolderIsTheFieldThatGrows() {
    heap.type("app.Main");
    heap.set(
        heap.applicationLoader, "packages", heap.list(each(i -> heap.object("java.lang.Package"))));

    assertThat(onlyPile().place().holder()).isEqualTo("java.lang.ClassLoader.packages");
  }

  @Test
  void aStoreOfTheJdkInsideAMemberHasItsOwnRowAndTheApplicationsHolder() {
    int selector = heap.set(heap.object("jdk.net.Selector"), "keys", heap.list(sessions()));
    heap.setStatic("app.Client", "selectors", heap.list(selector));

    Pile pile = onlyPile();

    assertThat(pile.key()).isEqualTo("jdk.net.Selector.keys");
    assertThat(pile.place().holder()).isEqualTo("app.Client.selectors");
  }

  @ParameterizedTest
  @CsvSource({
    "scala.collection.immutable.HashMap, scala.collection.immutable.BitmapIndexedMapNode",
    "clojure.lang.PersistentHashMap, clojure.lang.PersistentHashMap$BitmapIndexedNode"
  })
  void aPersistentMapIsHeldByTheFieldThatHasIt(String map, String node) {
    int nodes = heap.list(each(i -> heap.set(heap.object(node), "content", heap.object(SESSION))));
    heap.setStatic(
        "app.Registry",
        "byId",
        heap.set(heap.object(map), "root", heap.set(heap.object(node), "content", nodes)));

    assertThat(onlyPile().place().holder()).isEqualTo("app.Registry.byId");
    assertThat(onlyPile().className()).isEqualTo(SESSION);
  }

  @Test
  void aCleanersListIsHeldByTheCleanerAndNotByAnObjectThatIsOnIt() {
    HeapClass phantom =
        heap.type("java.lang.ref.PhantomReference", heap.type("java.lang.ref.Reference"));
    int head = heap.object(phantom);
    int next = head;
    for (int session : sessions()) {
      next =
          heap.set(
              heap.set(heap.set(heap.object(phantom), "next", next), "list", head),
              "action",
              session);
    }
    heap.setStatic("app.Archive", "open", next);
    heap.setStatic("app.Cleanup", "CLEANER", head);

    assertThat(onlyPile().place().holder()).isEqualTo("app.Cleanup.CLEANER");
  }

  @Test
  void cleanablesInATableAreWeakEntriesThoughTheirObjectsKeepThemToo() {
    HeapClass phantom =
        heap.type("java.lang.ref.PhantomReference", heap.type("java.lang.ref.Reference"));
    int[] cleanables = each(i -> heap.object(phantom));
    heap.setStatic(
        "app.Archive",
        "open",
        heap.array(each(i -> heap.set(heap.object(SESSION), "cleanable", cleanables[i]))));
    int table = heap.array(cleanables);
    for (String field : List.of("table", "head", "list")) {
      table = heap.set(heap.object("java.lang.ref.Cleaner"), field, table);
    }
    heap.setStatic("app.Cleanup", "CLEANER", table);

    Reading cleaner =
        census().readings().values().stream()
            .filter(row -> row.countOf(SESSION, false) == 0)
            .findAny()
            .orElseThrow();

    assertThat(cleaner.entries()).isEqualTo(MANY);
    assertThat(cleaner.weak().references()).isEqualTo(MANY);
  }

  @Test
  void whatLinkingLeavesInTheJdkIsBoundedByTheLoadedClasses() {
    heap.setStatic(
        "java.lang.invoke.MethodType",
        "internTable",
        heap.list(each(i -> heap.object("java.lang.invoke.MethodType"))));

    assertThat(onlyPile().bound())
        .isEqualTo(new Bound(Bound.Kind.LOADED_CLASSES, 4L * heap.classes().size()));
  }

  static IntStream seeds() {
    return IntStream.range(0, 50);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holderAndCountDoNotDependOnTheContainersOnTheWay(int seed) {
    Random random = new Random(seed);
    int container =
        heap.list(each(i -> heap.set(heap.object(SESSION), "cart", heap.object("app.Cart"))));
    for (int depth = random.nextInt(4); depth > 0; depth--) {
      container =
          random.nextBoolean()
              ? heap.array(container)
              : heap.set(heap.object("java.util.Optional"), "value", container);
    }
    int owner = heap.set(heap.object("app.Audit"), "recent", container);
    for (int depth = random.nextInt(4); depth > 0; depth--) {
      owner = heap.set(heap.object("app.Layer" + depth), "inner", owner);
    }
    heap.setStatic("app.Main", "root", owner);

    Pile pile = onlyPile();

    assertThat(pile.place().holder()).isEqualTo("app.Audit.recent");
    assertThat(pile.className()).isEqualTo(SESSION);
    assertThat(pile.count()).isEqualTo(MANY);
  }

  private int[] sessions() {
    return each(i -> heap.object(SESSION));
  }

  private static int[] each(IntUnaryOperator maker) {
    return IntStream.range(0, MANY).map(maker).toArray();
  }

  private Census census() {
    return new Census(SearchedHeap.ofWalk(heap, COLLECTIONS, new Layout(12, 4)), Map.of());
  }

  private Pile onlyPile() {
    List<Pile> piles = piles();
    assertThat(piles).hasSize(1);
    return piles.get(0);
  }

  /** Of the rows that have many entries, as if they had grown from nothing. */
  private List<Pile> piles() {
    Census census = census();
    Map<String, Reading> growing = new HashMap<>();
    census
        .readings()
        .forEach(
            (key, reading) -> {
              if (reading.entries() > MANY / 2) {
                growing.put(key, Reading.NOTHING);
              }
            });
    return Piles.of(census, new Piles.Wanted(growing, Set.of(), 0, false), new int[0]);
  }
}
