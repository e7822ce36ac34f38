package io.leakchaser.tracker.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Progress;
import io.leakchaser.tracker.verdict.Survivor;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The holder rule, the counts and the merging, on heaps of a few hundred objects. */
class AnalysisTest {
  private static final int RUN = 300;
  private static final String SESSION = "app.Session";

  private final SmallGraph heap = new SmallGraph();
  private final List<Suspect> suspects = new ArrayList<>();
  private final List<Integer> suspectObjects = new ArrayList<>();
  private Suspect.Claim claim = Suspect.Claim.INFERRED;
  private int transactionType;
  private List<Moment> earlierLooks = List.of();
  private int deadEntriesSeenAt = -1;

  @Test
  void oneSampleFromAfterTheFirstLookIsEnoughToWatchAContainer() {
    transactionType = Survivor.UNOWNED;
    earlierLooks = List.of(momentOf(100));
    heap.setStatic(
        "app.Audit",
        "early",
        heap.list(each(i -> i == 50 ? sampled(SESSION, i) : heap.object(SESSION))));
    heap.setStatic(
        "app.Audit",
        "late",
        heap.list(each(i -> i == 150 ? sampled(SESSION, i) : heap.object(SESSION))));
    heap.setStatic("app.Audit", "single", sampled(SESSION, 200));

    assertThat(onlyGroup().place().holder()).isEqualTo("app.Audit.late");
  }

  @ParameterizedTest
  @CsvSource({"150, 250, true", "50, 90, false"})
  void twoSamplesFromAfterTheFirstLookAreEnoughInsideARegistry(int one, int two, boolean watched) {
    earlierLooks = List.of(momentOf(100));
    int pending =
        heap.list(each(i -> i == one || i == two ? sampled(SESSION, i) : heap.object(SESSION)));
    int checkout = heap.set(heap.object("app.Checkout"), "pending", pending);
    heap.setStatic(
        "app.Registry",
        "beans",
        heap.list(
            each(
                i ->
                    i == 0
                        ? checkout
                        : i < 20 ? sampled("app.Bean", i) : heap.object("app.Bean"))));

    assertThat(groups())
        .extracting(group -> group.place().holder())
        .contains("app.Registry.beans")
        .filteredOn("app.Checkout.pending"::equals)
        .hasSize(watched ? 1 : 0);
  }

  @Test
  void theHolderIsTheLastFieldOutsideAContainer() {
    heap.setStatic(
        "app.Audit",
        "INSTANCE",
        heap.set(heap.object("app.Audit"), "recent", heap.list(sessions())));

    Group group = onlyGroup();
    assertThat(group.place().holder()).isEqualTo("app.Audit.recent");
    assertThat(group.className()).isEqualTo(SESSION);
    assertThat(group.size().count()).isEqualTo(RUN);
    assertThat(group.size().bytes()).isEqualTo((RUN + 2) * SmallGraph.OBJECT_BYTES);
    assertThat(group.births().areSteady()).isTrue();
  }

  @Test
  void theOrderOfTwoRecordsOfOneObjectDoesNotBendItsBirths() {
    int[] sessions = each(i -> heap.object(SESSION));
    for (int i = 0; i < RUN; i++) {
      boolean heavyFirst = i < RUN / 3;
      sample(sessions[i], i, heavyFirst ? 100 : 1);
      sample(sessions[i], i, heavyFirst ? 1 : 100);
    }
    heap.setStatic("app.Audit", "all", heap.list(sessions));

    Group group = onlyGroup();
    assertThat(group.births().pattern()).isEqualTo(Births.Pattern.STEADY);
    assertThat(group.size().count()).isEqualTo(RUN);
  }

  @Test
  void whatTheAgentHoldsIsLeftOutOfASnapshot() {
    HeapClass publisher = heap.type("io.leakchaser.agent.Publisher");
    publisher.link(publisher.object(), heap.object("io.leakchaser.agent.AgentLoader"));
    heap.setStatic(
        "java.lang.Hook",
        "listener",
        heap.set(heap.object(publisher), "standing", heap.list(sessions())));
    heap.setStatic("app.Audit", "all", heap.list(sessions()));

    assertThat(groups(Question.Subject.BOTH))
        .extracting(group -> group.place().holder())
        .containsExactly("app.Audit.all");
  }

  @Test
  void theClassIsWhatPilesUpAndNotThePartThatWasSampled() {
    heap.setStatic(
        "app.Audit",
        "all",
        heap.list(each(i -> heap.set(heap.object(SESSION), "cart", sampled("app.Cart", i)))));

    assertThat(onlyGroup().className()).isEqualTo(SESSION);
  }

  @Test
  void aChainIsHeldByTheFieldBeforeItsFirstLinkAndCountsEveryLink() {
    int head = HeapGraph.NONE;
    for (int session : sessions()) {
      head = heap.set(session, "previous", head);
    }
    heap.setStatic("app.Log", "INSTANCE", heap.set(heap.object("app.Log"), "latest", head));

    Group group = onlyGroup();
    assertThat(group.place().holder()).isEqualTo("app.Log.latest");
    assertThat(group.size().count()).isEqualTo(RUN);
  }

  @Test
  void aTableOfGrowingListsHasNoBound() {
    int[] sessions = sessions();
    int[] shards =
        IntStream.range(0, 10)
            .map(
                shard ->
                    heap.list(
                        IntStream.range(0, RUN)
                            .filter(i -> i % 10 == shard)
                            .map(i -> sessions[i])
                            .toArray()))
            .toArray();
    heap.setStatic("app.Index", "shards", heap.array(shards));

    Group group = onlyGroup();
    assertThat(group.className()).isEqualTo(SESSION);
    assertThat(group.bound()).isNull();
  }

  @Test
  void aTableWithOneObjectInEachSlotIsBoundedByItsLength() {
    int[] slots =
        IntStream.concat(IntStream.of(sessions()), IntStream.generate(() -> HeapGraph.NONE))
            .limit(1024)
            .toArray();
    heap.setStatic("app.Index", "slots", heap.array(slots));

    assertThat(onlyGroup().bound())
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

    assertThat(onlyGroup().bound()).isEqualTo(new Bound(Bound.Kind.ENTRIES, 5_000));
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

    assertThat(onlyGroup().bound())
        .isEqualTo(expires ? new Bound(Bound.Kind.EXPIRY, Bound.NO_LIMIT) : null);
  }

  @Test
  void holdersInOneObjectAreOneBug() {
    int registry = heap.object("app.Registry");
    heap.set(
        registry,
        "sessions",
        heap.list(each(i -> heap.set(sampled(SESSION, i), "cart", heap.object("app.Cart")))));
    heap.set(registry, "names", heap.list(each(i -> sampled("app.Name", i))));
    heap.setStatic("app.Registry", "INSTANCE", registry);

    Group.Place place = onlyGroup().place();
    assertThat(place.holder()).isEqualTo("app.Registry.sessions");
    assertThat(place.otherHolders()).containsExactly("app.Registry.names");
  }

  @Test
  void unrelatedHoldersAreTwoBugs() {
    heap.setStatic("app.Audit", "all", heap.list(sessions()));
    heap.setStatic("app.Mail", "unsent", heap.list(each(i -> sampled("app.Letter", i))));

    assertThat(groups())
        .extracting(group -> group.place().holder(), Group::className)
        .containsExactlyInAnyOrder(
            tuple("app.Audit.all", SESSION), tuple("app.Mail.unsent", "app.Letter"));
  }

  @Test
  void whatOnlyAWeakReferenceKeepsIsDead() {
    HeapClass weak = heap.type("java.lang.ref.WeakReference", heap.type("java.lang.ref.Reference"));
    heap.setStatic(
        "app.Audit", "all", heap.set(heap.object(weak), "referent", heap.list(sessions())));

    assertThat(groups()).isEmpty();
  }

  @Test
  void theFewLiveEntriesOfASoftCacheAreNoLeak() {
    HeapClass soft = heap.type("java.lang.ref.SoftReference", heap.type("java.lang.ref.Reference"));
    int[] entries = new int[5 * RUN];
    int[] inUse = each(i -> heap.object("app.Page"));
    for (int i = 0; i < entries.length; i++) {
      int value =
          heap.set(heap.object(soft), "referent", i < RUN ? inUse[i] : heap.object("app.Page"));
      int key = sampled("app.Key", i % RUN);
      entries[i] =
          heap.set(heap.set(heap.object("java.util.HashMap$Node"), "key", key), "value", value);
    }
    heap.setStatic("app.Pages", "inUse", heap.list(inUse));
    heap.setStatic("app.Pages", "cache", heap.list(entries));

    assertThat(onlyGroup().births().pattern()).isEqualTo(Births.Pattern.OLD_ONES_DIED);
  }

  @Test
  void aStaticIsPreferredToAShorterPathFromALocalVariable() {
    int list = heap.list(sessions());
    heap.setLocal(heap.thread(), "app.Worker.run", list);
    heap.setStatic("app.Audit", "INSTANCE", heap.set(heap.object("app.Audit"), "recent", list));

    Group.Place place = onlyGroup().place();
    assertThat(place.holder()).isEqualTo("app.Audit.recent");
    assertThat(place.localOf()).isNull();
  }

  @Test
  void aLocalVariableCanBeTheRoot() {
    heap.setLocal(
        heap.thread(),
        "app.Consumer.poll",
        heap.set(heap.object("app.Handler"), "retries", heap.list(sessions())));

    Group.Place place = onlyGroup().place();
    assertThat(place.holder()).isEqualTo("app.Handler.retries");
    assertThat(place.localOf()).isNotNull();
  }

  @Test
  void runningThreadsHaveNoFieldToBlame() {
    heap.setStatic("app.Pool", "all", heap.list(each(i -> sample(heap.thread(), i))));

    assertThat(onlyGroup().place().holder()).isEqualTo(Holding.THREADS);
  }

  @Test
  void whereTheJdkAloneHoldsThemTheHolderIsTheFieldThatGrows() {
    heap.type("app.Main");
    heap.set(
        heap.applicationLoader, "packages", heap.list(each(i -> sampled("java.lang.Package", i))));
    heap.set(
        heap.applicationLoader, "package2certs", heap.list(sampled("java.security.CodeSigner", 0)));

    assertThat(groups())
        .filteredOn(group -> group.births().areSteady())
        .extracting(group -> group.place().holder())
        .containsExactly("java.lang.ClassLoader.packages");
  }

  @Test
  void whatLinkingLeavesInTheJdkIsBoundedByTheLoadedClasses() {
    heap.setStatic(
        "java.lang.invoke.MethodType",
        "internTable",
        heap.list(each(i -> sampled("java.lang.invoke.MethodType", i))));

    assertThat(onlyGroup().bound())
        .isEqualTo(new Bound(Bound.Kind.LOADED_CLASSES, 4L * heap.classes().size()));
  }

  @Test
  void whatAHolderHadBeforeSamplingBeganIsNoPartOfItsLeak() {
    IntStream preloaded = IntStream.range(0, 3 * RUN).map(i -> heap.object(SESSION));
    heap.setStatic(
        "app.Audit",
        "all",
        heap.list(IntStream.concat(preloaded, IntStream.of(sessions())).toArray()));

    Group group = onlyGroup();
    assertThat(group.size().leaked()).isEqualTo(RUN);
    assertThat(group.births().share()).isEqualTo(0.25);
  }

  @Test
  void whatAnEscapedObjectDragsAlongIsTheSameEscape() {
    claim = Suspect.Claim.CHECKED;
    heap.setStatic(
        "app.Audit", "last", heap.set(sampled(SESSION, 1), "cart", sampled("app.Cart", 1)));

    assertThat(groups(Question.Subject.VIOLATIONS))
        .extracting(Group::kind, group -> group.place().holder(), Group::className)
        .containsExactly(tuple(Finding.ESCAPE, "app.Audit.last", SESSION));
  }

  static IntStream seeds() {
    return IntStream.range(0, 50);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holderAndCountDependNeitherOnTheSampleNorOnTheContainers(int seed) {
    Random random = new Random(seed);
    int oneIn = 1 + random.nextInt(6);
    int[] sessions =
        each(
            i -> {
              int cart = heap.object("app.Cart");
              int session = heap.set(heap.object(SESSION), "cart", cart);
              if (random.nextInt(oneIn) == 0) {
                sample(random.nextBoolean() ? session : cart, i);
              }
              return session;
            });
    int container = heap.list(sessions);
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

    Group group = onlyGroup();
    assertThat(group.place().holder()).isEqualTo("app.Audit.recent");
    assertThat(group.className()).isEqualTo(SESSION);
    assertThat(group.size().count()).isEqualTo(RUN);
  }

  private int[] sessions() {
    return each(i -> sampled(SESSION, i));
  }

  /** One object from each transaction of the run. */
  private static int[] each(IntUnaryOperator maker) {
    return IntStream.range(0, RUN).map(maker).toArray();
  }

  @ParameterizedTest
  @CsvSource({"-1, false", "100, true", "300, false"})
  void deadEntriesCountOnlyIfMoreHaveDiedSinceSomeWereSeen(int seenAt, boolean counted) {
    deadEntriesSeenAt = seenAt;
    heap.setStatic("app.Cache", "entries", heap.list(each(i -> entry(i, true))));

    assertThat(groups())
        .extracting(Group::nature)
        .isEqualTo(counted ? List.of(Group.Nature.CLEARED) : List.of());
  }

  @Test
  void deadEntriesThatWereNeverSeenBeforeDoNotMakeACacheLookSteady() {
    heap.setStatic("app.Cache", "entries", heap.list(each(i -> entry(i, i < RUN * 0.45))));

    assertThat(onlyGroup().births().areSteady()).isFalse();
  }

  @Test
  void deadEntriesAreJudgedUpToTheNewestThatWasCleared() {
    deadEntriesSeenAt = 50;
    heap.setStatic(
        "app.Cache",
        "entries",
        heap.list(
            each(
                i ->
                    i < RUN / 2
                        ? entry(i, true)
                        : heap.set(entry(i, true), "referent", heap.object("app.Key")))));

    assertThat(onlyGroup().births().areSteady()).isTrue();
  }

  @Test
  void aWalkTellsWhichSuspectsArePartOfDeadEntries() {
    heap.setStatic("app.Cache", "entries", heap.list(entry(0, false), entry(1, true)));
    List<Integer> told = new ArrayList<>();

    Analysis.ofWalk(heap, question(Question.Subject.GROWTH), suspects, located(), told::add);

    assertThat(told).containsExactly(1);
  }

  /** A weak reference with a sampled value. */
  private int entry(int transaction, boolean cleared) {
    if (heap.classes().stream().noneMatch(type -> type.name().equals("app.Entry"))) {
      heap.type("app.Entry", heap.type("java.lang.ref.Reference"));
    }
    int entry = heap.set(heap.object("app.Entry"), "state", sampled(SESSION, transaction));
    return heap.set(entry, "referent", cleared ? HeapGraph.NONE : heap.type("app.Cache").object());
  }

  private int sampled(String className, int transaction) {
    return sample(heap.object(className), transaction);
  }

  private int sample(int object, int transaction) {
    return sample(object, transaction, 1);
  }

  private int sample(int object, int transaction, float importance) {
    suspects.add(
        new Suspect(
            claim,
            momentOf(transaction),
            transactionType,
            transaction,
            1,
            SmallGraph.OBJECT_BYTES,
            0,
            0,
            transaction,
            importance,
            0,
            false,
            true,
            transaction <= deadEntriesSeenAt ? deadEntriesSeenAt : Float.POSITIVE_INFINITY,
            List.of()));
    suspectObjects.add(object);
    return object;
  }

  private static Moment momentOf(int transaction) {
    return new Moment(transaction, transaction, transaction);
  }

  private Group onlyGroup() {
    List<Group> groups = groups();
    assertThat(groups).hasSize(1);
    return groups.get(0);
  }

  private List<Group> groups() {
    return groups(Question.Subject.GROWTH);
  }

  private List<Group> groups(Question.Subject subject) {
    return Analysis.of(heap, question(subject), suspects, located(), step -> {});
  }

  private Question question(Question.Subject subject) {
    return new Question(
        subject,
        new Progress(Moment.START, momentOf(RUN), List.of((long) RUN), earlierLooks),
        Set.of("java.util.ArrayList", "java.util.concurrent.LinkedBlockingQueue"),
        new Layout(12, 4),
        Set.of(),
        Set.of(),
        List.of(),
        false);
  }

  private Analysis.Located located() {
    int[] objects = suspectObjects.stream().mapToInt(Integer::intValue).toArray();
    int[] noDeadlines = IntStream.of(objects).map(object -> HeapGraph.NONE).toArray();
    return new Analysis.Located(objects, noDeadlines, true);
  }
}
