package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.walk.NativeView.HiddenRoot;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies references from the roots outwards, while the application runs. Each reference existed
 * when it was read, so a path in the copy shows that its objects were alive during the walk. An
 * object that the application moves meanwhile may be missed.
 */
final class Walk {
  /** The rest of the limit is for what the search for tracked objects finds. */
  private static final double COPIED_SHARE = 0.85;

  private static final int MOST_EDGES_FOR_EACH_OBJECT = 4;
  private static final int SEARCHED_FOR_EACH_COPIED = 8;
  private static final int FEWEST_SEARCHED = 1 << 20;
  private static final int TURNS_BETWEEN_TIMINGS = 1 << 10;
  private static final int FIRST_BATCH = 4;
  private static final int LARGEST_BATCH = 64;

  /** From this depth on, each doubling of the depth makes an object wider: it is in a chain. */
  private static final int CHAIN_DEPTH = 16;

  private static final int LONG_CHAIN = 1 << 10;

  /** At this width, some thousand objects like the next one have been copied. */
  private static final int WIDE = 14;

  private static final int MOST_VIRTUAL_THREADS_READ = 10_000;

  /** The fields of a class object through which the application's objects can be kept. */
  private static final Set<String> CLASS_FIELDS = Set.of("classValueMap", "classData");

  /** A shorter array is copied before much can happen to it. */
  private static final int SHORTEST_TABLE = 1 << 10;

  private record Table(int owner, int field, int array, int width) {}

  private final LiveGraph graph;
  private final LiveClasses classes;
  private final Predicate<Object> isOurs;
  private final LiveHeap.Limits limits;
  private final Pace pace;
  private final SampleSearch search;
  private final int sampleCount;
  private final Frontier frontier = new Frontier();
  private final ArrayCursors cursors;
  private final NativeInts depths = new NativeInts();
  private final NativeInts elementsTaken = new NativeInts();
  private final List<Table> tables = new ArrayList<>();
  private int classesLinked;
  private int turns;
  private double seconds;

  Walk(
      LiveGraph graph,
      List<? extends Reference<?>> samples,
      Predicate<Object> isOurs,
      LiveHeap.Limits limits,
      Pace pace) {
    this.graph = graph;
    this.isOurs = isOurs;
    this.limits = limits;
    this.pace = pace;
    classes = graph.classes;
    cursors = new ArrayCursors(pace);
    search = new SampleSearch(graph, samples, isOurs);
    sampleCount = samples.size();
  }

  void addClass(Class<?> type) {
    if (!type.isArray() && !isOurs.test(type)) {
      reach(type, 0, 0);
    }
  }

  void addThread(Thread thread) {
    if (!isOurs.test(thread)) {
      int number = reach(thread, 0, 0);
      graph.roots.add(new Root(Root.Kind.THREAD, number, number, null));
    }
  }

  void addRoots(List<HiddenRoot> roots) {
    for (HiddenRoot root : roots) {
      Thread thread = root.thread();
      if (!isOurs.test(root.object()) && (thread == null || !isOurs.test(thread))) {
        int object = reach(root.object(), 0, 0);
        graph.roots.add(
            thread == null
                ? new Root(Root.Kind.JNI_GLOBAL, object, HeapGraph.NONE, null)
                : new Root(Root.Kind.LOCAL, object, reach(thread, 0, 0), root.method()));
      }
    }
  }

  /** Copies what the roots lead to, as far as the limits allow. */
  void run(@Nullable NativeView view) {
    copy(COPIED_SHARE);
    followReplacedTables();
    copy(COPIED_SHARE);
    List<Thread> virtual = addVirtualThreads();
    if (view != null && !virtual.isEmpty()) {
      addRoots(view.localsOf(virtual));
      copy((1 + COPIED_SHARE) / 2);
    }
    graph.complete = frontier.isEmpty();
    searchTheRest();
    linkClasses();
    addReferents();
  }

  private void copy(double share) {
    linkClasses();
    while (!frontier.isEmpty() && isWithin(share) && !hasEnoughOfTheWide()) {
      int width = frontier.width();
      int number = frontier.remove();
      Object object = graph.object(number);
      if (object instanceof Object[] array) {
        copyBatch(number, array, width);
      } else if (object instanceof Class<?> type) {
        copyClass(number, type, width);
      } else {
        copyFields(number, object, width);
      }
      graph.endRun(number);
      if (classesLinked < classes.all().size()) {
        linkClasses();
      }
    }
  }

  private boolean hasEnoughOfTheWide() {
    return frontier.width() >= WIDE && graph.size() >= limits.wideObjects();
  }

  private boolean isWithin(double share) {
    return graph.size() < share * limits.objects()
        && graph.edgeCount() < share * MOST_EDGES_FOR_EACH_OBJECT * limits.objects()
        && (seconds() < share * limits.seconds());
  }

  /** Reading the processor time is a system call, so it is done only now and then. */
  private double seconds() {
    if (turns++ % TURNS_BETWEEN_TIMINGS == 0) {
      seconds = pace.secondsWorked();
    }
    return seconds;
  }

  private void copyFields(int number, Object object, int width) {
    int depth = depths.get(number) + 1;
    int below = width + (depth >= CHAIN_DEPTH && Integer.bitCount(depth) == 1 ? 1 : 0);
    LiveClass type = graph.liveClassOf(number);
    int ofOwnClass = 0;
    for (int field : type.references) {
      Object target = RawAccess.reference(object, classes.offset(field));
      if (target != null && target.getClass() == type.type) {
        ofOwnClass += graph.objects.find(target) == HeapGraph.NONE ? 1 : 0;
      }
    }
    for (int field : type.references) {
      Object target = RawAccess.reference(object, classes.offset(field));
      if (target != null && !isFolded(field, target)) {
        boolean inTree = ofOwnClass > 1 && target.getClass() == type.type;
        follow(field, target, inTree ? below + 1 : below, depth);
        if (target instanceof Object[] table && table.length >= SHORTEST_TABLE) {
          tables.add(new Table(number, field, graph.objects.find(table), below));
        }
      }
    }
  }

  /**
   * A map that grows during the walk empties its old table, and would seem to have lost its
   * entries.
   */
  private void followReplacedTables() {
    for (Table table : tables) {
      Object present =
          RawAccess.reference(graph.object(table.owner()), classes.offset(table.field()));
      if (present != null && graph.objects.find(present) != table.array()) {
        follow(table.field(), present, table.width(), depths.get(table.owner()) + 1);
        graph.endRun(table.owner());
      }
    }
  }

  private boolean isFolded(int field, Object target) {
    return field == graph.stringValue
        && ((byte[]) target).length <= LiveGraph.LONGEST_FOLDED_ARRAY
        && !search.mayBeTracked(target);
  }

  /** Takes some more elements, and comes back for the rest when nothing narrower is left. */
  private void copyBatch(int number, Object[] array, int width) {
    int taken = elementsTaken.get(number);
    int end = taken + Math.max(FIRST_BATCH, Math.min(LARGEST_BATCH, taken));
    for (; taken < end; taken++) {
      Object element = cursors.next(number, array);
      if (element == null) {
        return;
      }
      follow(HeapGraph.ELEMENT, element, width + 1, depths.get(number) + 1);
    }
    elementsTaken.set(number, taken);
    frontier.add(number, width + (Integer.bitCount(taken) == 1 ? 1 : 0));
  }

  private void copyClass(int number, Class<?> type, int width) {
    if (type.isPrimitive()) {
      return;
    }
    for (int field : classes.of(type).statics) {
      follow(field, RawAccess.reference(type, classes.offset(field)), width, 0);
    }
    for (int field : graph.liveClassOf(number).references) {
      if (CLASS_FIELDS.contains(graph.field(field).name())) {
        follow(field, RawAccess.reference(type, classes.offset(field)), width, 0);
      }
    }
    follow(HeapGraph.LOADER, type.getClassLoader(), width, 0);
    follow(HeapGraph.SUPERCLASS, type.getSuperclass(), width, 0);
  }

  private void follow(int field, @Nullable Object target, int width, int depth) {
    if (target != null && !isOurs.test(target)) {
      graph.addEdge(field, reach(target, width, depth));
    }
  }

  private int reach(Object object, int width, int depth) {
    pace.step();
    int next = graph.size();
    int number = graph.add(object);
    if (number == next) {
      LiveClass type = graph.liveClassOf(number);
      if (type.isObjectArray() || type.references.length > 0) {
        depths.set(number, depth);
        frontier.add(number, width);
      }
    }
    return number;
  }

  /** Gives each class that has been met the numbers of its object and its loader. */
  private void linkClasses() {
    for (; classesLinked < classes.all().size(); classesLinked++) {
      LiveClass type = classes.all().get(classesLinked);
      ClassLoader loader = type.type.getClassLoader();
      if (isOurs.test(type.type)) {
        type.link(graph.add(type.type), graph.unreached);
      } else {
        type.link(reach(type.type, 0, 0), loader == null ? HeapGraph.NONE : reach(loader, 0, 0));
      }
    }
  }

  /** The JVM lists no virtual threads, so those that the walk has met must do. */
  private List<Thread> addVirtualThreads() {
    List<Thread> virtual = new ArrayList<>();
    LiveClass type =
        classes.all().stream()
            .filter(met -> met.name().equals("java.lang.VirtualThread"))
            .findAny()
            .orElse(null);
    for (int number = 0; type != null && number < graph.size(); number++) {
      if (graph.liveClassOf(number) == type
          && graph.object(number) instanceof Thread thread
          && thread.isAlive()) {
        addThread(thread);
        if (virtual.size() < MOST_VIRTUAL_THREADS_READ) {
          virtual.add(thread);
        }
      }
    }
    return virtual;
  }

  private void searchTheRest() {
    long mostVisits =
        IdentityHashes.canPeek()
            ? Math.max(FEWEST_SEARCHED, SEARCHED_FOR_EACH_COPIED * (long) limits.wideObjects())
            : 0;
    while (!frontier.isEmpty()) {
      int width = frontier.width();
      int number = frontier.remove();
      if (!(graph.object(number) instanceof Object[] array)) {
        if (depths.get(number) >= LONG_CHAIN) {
          // A part of a chain is no even sample of it, as a part of an array is, so it is read to
          // the end.
          search.searchChain(number, () -> IdentityHashes.canPeek() && maySearchOn());
        }
        continue;
      }
      if (graph.partsLeftOut.get(number) == 0) {
        graph.partsLeftOut.set(number, cursors.partsLeft(number, array));
      }
      if (search.visits() < mostVisits && maySearchOn() && searchBatch(number, array)) {

        frontier.add(number, width + (Integer.bitCount(elementsTaken.get(number)) == 1 ? 1 : 0));
      }
    }
  }

  /**
   * Each tracked object has room beyond the limit, or the last ones to be searched would be lost.
   */
  private boolean maySearchOn() {
    pace.step();
    return graph.size() < limits.objects() + sampleCount && seconds() < limits.seconds();
  }

  /** Returns whether the array has more elements. */
  private boolean searchBatch(int number, Object[] array) {
    int end = (elementsTaken.get(number) / LARGEST_BATCH + 1) * LARGEST_BATCH;
    for (int taken = elementsTaken.get(number); taken < end; taken++) {
      Object element = cursors.next(number, array);
      if (element == null) {
        return false;
      }
      search.copyIfTracked(number, HeapGraph.ELEMENT, element);
    }
    elementsTaken.set(number, end);
    return true;
  }

  /** Last, so that no object is kept or copied only because a weak reference refers to it. */
  private void addReferents() {
    int field =
        Objects.requireNonNull(classes.ofInstance(new WeakReference<>(null)).field("referent"))
            .number();
    linkClasses();
    for (int number = 0; number < graph.size(); number++) {
      LiveClass type = graph.liveClassOf(number);
      if (type.isReference && !((Reference<?>) graph.object(number)).refersTo(null)) {
        // What waits for its finalizer is best left untouched.
        Object referent =
            type.name().equals("java.lang.ref.Finalizer")
                ? null
                : RawAccess.reference(graph.object(number), classes.offset(field));
        int target = referent == null ? HeapGraph.NONE : graph.objects.find(referent);
        graph.addEdge(field, Math.max(graph.unreached, target));
        graph.endRun(number);
      }
    }
  }

  void release() {
    frontier.release();
    cursors.release();
    depths.clear();
    elementsTaken.clear();
  }
}
