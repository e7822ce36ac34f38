package io.leakchaser.instrumentation.causes.counters;

import io.leakchaser.hook.LeakChaserCounters;
import io.leakchaser.instrumentation.causes.counters.Observation.Count;
import io.leakchaser.instrumentation.causes.counters.Observation.Exit;
import io.leakchaser.instrumentation.causes.counters.Observation.Mismatch;
import io.leakchaser.instrumentation.causes.counters.Trails.Stop;
import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.Countable;
import io.leakchaser.instrumentation.causes.reading.Countable.Operation;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import io.leakchaser.instrumentation.causes.reading.Meeting.Stack;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The counters of one container. They run on the application's threads, perhaps inside a class
 * loader, so they take no lock and use no lambda and no class that is not loaded yet.
 */
public final class Counts extends LeakChaserCounters {
  private static final int NO_SIZE = -1;

  /** A stack is taken at the 1st, 8th and 64th time. */
  private static final int STACKS = 3;

  /** Their size() is the JDK's own code, quick, and takes no lock. */
  private static final Set<String> SAFE_TO_SIZE =
      Set.of(
          ("HashMap LinkedHashMap TreeMap IdentityHashMap HashSet LinkedHashSet TreeSet ArrayList"
                  + " LinkedList ArrayDeque PriorityQueue ConcurrentHashMap ConcurrentSkipListMap"
                  + " CopyOnWriteArrayList LinkedBlockingQueue")
              .split(" "));

  private static final class Counter {
    final Countable countable;
    final @Nullable Stop stop;
    final AtomicLong runs = new AtomicLong();
    final AtomicLong entries = new AtomicLong();
    final AtomicLong misses = new AtomicLong();
    final @Nullable StackTraceElement[] @Nullable [] stacks = new StackTraceElement[STACKS][];
    volatile boolean isGuess;
    volatile Mismatch mismatch = Mismatch.OTHER_KEY;

    Counter(Countable countable) {
      this.countable = countable;
      this.stop = countable instanceof Waypoint waypoint ? new Stop(waypoint) : null;
    }
  }

  private final List<Counter> counters;
  private final List<WeakReference<Object>> subjects;
  private final WeakReference<Object> sized;
  private final Trails trails = new Trails();
  private final Keys keys = new Keys();
  private final AtomicLong changes = new AtomicLong();
  private long entriesAtStart;
  private long blurAtStart;

  /**
   * @param subjects the container and the objects that lead to it alone
   * @param store the collection that has its entries
   */
  public Counts(List<Countable> countables, List<Object> subjects, @Nullable Object store) {
    super(countables.size());
    this.counters = countables.stream().map(Counter::new).toList();
    this.subjects = subjects.stream().map(WeakReference::new).toList();
    boolean isSafe =
        store != null
            && store.getClass().getName().startsWith("java.util.")
            && SAFE_TO_SIZE.contains(store.getClass().getName().replaceFirst(".*\\.", ""));
    this.sized = new WeakReference<>(isSafe ? store : null);
    loadWhatCountingNeeds();
  }

  @SuppressWarnings("ReturnValueIgnored")
  private static void loadWhatCountingNeeds() {
    List.of(
        new Throwable().getStackTrace(),
        Outcome.SIZE,
        Waypoint.Kind.START,
        Reference.class,
        Thread.class,
        Long.class,
        Integer.class);
  }

  public void start(LongSupplier entries) {
    setOpen(true);
    entriesAtStart = entries.getAsLong();
    blurAtStart = changes.get();
  }

  @Override
  protected void onPassed(@Nullable Object subject, int number) {
    Counter counter = counters.get(number);
    if (counter.stop != null) {
      trails.pass(counter.stop);
    } else if (isOurs(subject)) {
      counter.runs.incrementAndGet();
    }
  }

  @Override
  protected int onBefore(@Nullable Object subject, int number) {
    if (!isOurs(subject)) {
      return OTHER_CONTAINER;
    }
    Counter counter = counters.get(number);
    counter.runs.incrementAndGet();
    Operation operation = (Operation) counter.countable;
    // A view may be another container's, and only the size of this one can tell.
    boolean isSure =
        operation.point().subject() == Countable.Subject.RECEIVER
            || operation.role() == Role.REMOVE_KEY
            || operation.role() == Role.LOOK_UP;
    return isSure && operation.outcome() != Outcome.SIZE && operation.outcome() != Outcome.COMPUTED
        ? NO_SIZE
        : size();
  }

  @Override
  protected void onAfter(@Nullable Object result, @Nullable Object key, int before, int number) {
    Counter counter = counters.get(number);
    Operation operation = (Operation) counter.countable;
    Role role = operation.role();
    if (operation.outcome() == Outcome.UNSEEN) {
      return;
    }
    long entries =
        before == NO_SIZE
            ? (succeeded(operation, result != null) ? 1 : 0)
            : (role == Role.ADD ? size() - before : before - size());
    if (entries > 0) {
      // A size also changes by what other threads do meanwhile.
      counter.isGuess |=
          before != NO_SIZE
              || operation.outcome() == Outcome.SIZE
              || operation.outcome() == Outcome.COMPUTED;
      counter.entries.addAndGet(entries);
      if (role == Role.ADD) {
        keys.added(key);
        trails.added();
      } else if (role != Role.LOOK_UP) {
        keys.removed(role == Role.REMOVE_NEXT ? result : key);
        trails.removed();
      }
      changes.addAndGet(role == Role.LOOK_UP ? 0 : entries);
      sampleStack(counter, counter.entries.get());
    } else if (role == Role.REMOVE_KEY || role == Role.LOOK_UP || role == Role.REMOVE_MATCHING) {
      Mismatch mismatch = keys.missed(role == Role.REMOVE_MATCHING ? null : key);
      if (mismatch != null) {
        counter.mismatch = mismatch;
        sampleStack(counter, counter.misses.incrementAndGet());
      }
    }
  }

  private static boolean succeeded(Operation operation, boolean hasResult) {
    Outcome outcome = operation.outcome();
    boolean isNullSuccess =
        outcome == Outcome.RESULT_IS_NULL
            || (outcome == Outcome.COMPUTED && operation.role() != Role.ADD);
    return outcome == Outcome.ALWAYS || hasResult != isNullSuccess;
  }

  private static void sampleStack(Counter counter, long time) {
    int sample = time < 8 ? 0 : time < 64 ? 1 : 2;
    if (counter.stacks[sample] == null) {
      counter.stacks[sample] = new Throwable().getStackTrace();
    }
  }

  @Override
  protected void onThrown(Object exception) {
    trails.thrown(exception);
  }

  private boolean isOurs(@Nullable Object subject) {
    for (int i = 0; i < subjects.size() && subject != null; i++) {
      if (subjects.get(i).refersTo(subject)) {
        return true;
      }
    }
    return subject == null;
  }

  private int size() {
    Object store = sized.get();
    if (store instanceof Map<?, ?> map) {
      return map.size();
    }
    return store instanceof Collection<?> collection ? collection.size() : NO_SIZE;
  }

  /** Null if the container's entries cannot be counted. */
  public @Nullable Observation observe(LongSupplier entries, Set<Countable> unplaced) {
    long changesBefore = changes.get();
    long entriesNow = entries.getAsLong();
    Map<Countable, Count> counts = new HashMap<>();
    List<Exit> exits = new ArrayList<>();
    for (Counter counter : counters) {
      Stop stop = counter.stop;
      if (stop != null) {
        exits.add(new Exit(stop.waypoint, stop.passed.get(), null));
        exits.add(new Exit(stop.waypoint, stop.thrown.get(), stop.exception));
      }
      List<Stack> stacks =
          Arrays.stream(counter.stacks)
              .filter(Objects::nonNull)
              .map(frames -> stackTo(counter.countable.spot(), frames))
              .distinct()
              .toList();
      counts.put(
          counter.countable,
          new Count(
              counter.runs.get(),
              counter.entries.get(),
              counter.isGuess,
              counter.misses.get(),
              counter.mismatch,
              stacks));
    }
    return entriesNow < 0 || entriesAtStart < 0
        ? null
        : new Observation(
            counts,
            entriesNow - entriesAtStart,
            blurAtStart + changes.get() - changesBefore,
            Set.copyOf(unplaced),
            exits,
            trails.followed.get(),
            trails.arrived.get(),
            keys.addedAfterMiss.get(),
            keys.addedAgain.get(),
            keys.areReferences);
  }

  /** Leaves out the counters' own frames. */
  private static Stack stackTo(Spot spot, StackTraceElement[] frames) {
    String type = spot.method().owner().replace('/', '.');
    List<StackTraceElement> stack = new ArrayList<>();
    for (StackTraceElement frame : frames) {
      if (!stack.isEmpty() || frame.getClassName().equals(type)) {
        stack.add(0, frame);
      }
    }
    return new Stack(spot, stack);
  }
}
