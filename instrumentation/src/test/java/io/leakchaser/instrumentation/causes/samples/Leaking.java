package io.leakchaser.instrumentation.causes.samples;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** Containers that grow, each for another reason. Each class is called with 0, 1, 2 and so on. */
@SuppressWarnings({"all", "rawtypes", "unchecked"})
public final class Leaking {
  private Leaking() {}

  public static void charge(int i) {
    if (i % 20 == 0) {
      throw new IllegalStateException("declined");
    }
  }

  @Expect(
      cause = "no-removal",
      retransformations = 0,
      why = "Leaking$Audit.accept adds it at line N, and no loaded code takes anything out")
  public static class Audit implements IntConsumer {
    private final List<Integer> held = new ArrayList<>();

    public void accept(int i) {
      held.add(i); // at Audit
    }

    private void neverCalled() {
      held.remove(0);
    }

    public void close() {
      held.clear();
    }

    public List<Integer> newest() {
      List<Integer> copy = new ArrayList<>(held);
      copy.remove(0);
      return copy;
    }
  }

  @Expect(cause = "no-removal", retransformations = 1)
  public static class BusierAdd implements IntConsumer {
    private Map<Integer, Integer> held;

    public void accept(int i) {
      if (held == null) {
        held = new HashMap<>();
      }
      if (i % 50 == 0) {
        held.put(-i, i);
      }
      held.merge(i, 1, Integer::sum); // at BusierAdd
    }
  }

  @Expect(cause = "no-removal", via = "*")
  public static class MapOfLists implements IntConsumer {
    private final Map<String, List<Integer>> held = new HashMap<>();

    public void accept(int i) {
      held.computeIfAbsent("all", key -> new ArrayList<>()).add(i); // at MapOfLists
    }
  }

  @Expect(
      cause = "removal-not-run",
      why =
          "Leaking$Unclosed.forget would remove it at line N, but does not run; Leaking$Unclosed$Ticket.close() leads to it")
  public static class Unclosed implements IntConsumer {
    private final Set<Ticket> held = new HashSet<>();

    public class Ticket {
      public void close() {
        forget(this);
      }
    }

    public void reset() {
      held.clear();
    }

    private void forget(Ticket ticket) {
      held.remove(ticket); // at Unclosed
    }

    public void accept(int i) {
      held.add(new Ticket());
    }
  }

  @Expect(
      cause = "removal-not-run",
      why = "Leaking$Guarded.tidy would remove it at line N, but runs without ever getting there")
  public static class Guarded implements IntConsumer {
    private final List<Integer> held = new ArrayList<>();
    boolean tidies;

    public void drop(Integer i) {
      held.remove(i);
    }

    void tidy() {
      if (tidies) {
        held.clear(); // at Guarded
      }
    }

    public void accept(int i) {
      held.add(i);
      tidy();
    }
  }

  @Expect(cause = "removal-not-run", via = "*")
  public static class PerThread implements IntConsumer {
    private static final ThreadLocal<List<Integer>> held = ThreadLocal.withInitial(ArrayList::new);

    static List<Integer> current() {
      return held.get();
    }

    public static void leave() {
      held.remove(); // at PerThread
    }

    public void accept(int i) {
      current().add(i);
    }
  }

  @Expect(cause = "removal-not-run")
  public static class CopiedOnWrite implements IntConsumer {
    private List<Integer> held = List.of();

    public void accept(int i) {
      List<Integer> copy = new ArrayList<>(held);
      copy.add(i);
      held = Collections.unmodifiableList(copy);
    }

    public void forget(Integer i) {
      List<Integer> copy = new ArrayList<>(held);
      copy.remove(i); // at CopiedOnWrite
      held = copy;
    }
  }

  @Expect(cause = "removal-not-run")
  public static class ThroughHelper implements IntConsumer {
    private final List<Integer> held = new ArrayList<>();

    static void takeOut(Collection<Integer> any, Integer i) {
      any.remove(i);
    }

    public void forget(Integer i) {
      takeOut(held, i); // at ThroughHelper
    }

    public void accept(int i) {
      held.add(i);
      takeOut(new ArrayList<>(List.of(i)), i);
    }
  }

  @Expect(cause = "removal-not-run")
  public static class OnlyThisOne implements IntConsumer {
    private final Set<Integer> held = new HashSet<>();
    private OnlyThisOne healthy;

    void end(int i) {
      held.remove(i); // at OnlyThisOne
    }

    public void accept(int i) {
      healthy = healthy == null ? new OnlyThisOne() : healthy;
      held.add(i);
      healthy.held.add(i);
      healthy.end(i);
    }
  }

  @Expect(cause = "removal-not-run")
  public static class NeverExpunged implements IntConsumer {
    private final Map<Reference<?>, Integer> held = new HashMap<>();
    private final ReferenceQueue<Object> dead = new ReferenceQueue<>();

    public void remove(Reference<?> key) {
      held.remove(key);
    }

    public void expunge() {
      for (Reference<?> key; (key = dead.poll()) != null; ) {
        held.remove(key); // at NeverExpunged
      }
    }

    public void accept(int i) {
      held.put(new WeakReference<>(new Object(), dead), i);
    }
  }

  @Expect(
      cause = "removal-not-run",
      via = "workQueue",
      why =
          "ThreadPoolExecutor.remove would remove it at line N, but does not run; ScheduledThreadPoolExecutor$ScheduledFutureTask.cancel() leads to it")
  public static class CancelledTimeouts implements IntConsumer {
    private final ScheduledThreadPoolExecutor held = new ScheduledThreadPoolExecutor(1);

    public void accept(int i) {
      held.schedule(() -> {}, 1, TimeUnit.HOURS).cancel(false);
    }
  }

  @Expect(
      cause = "removal-skipped",
      retransformations = 1,
      why =
          "Leaking$Thrown.pay removes it at line N, but not when charge() throws IllegalStateException at line N")
  public static class Thrown implements IntConsumer {
    private final Map<Integer, String> held = new ConcurrentHashMap<>();

    void pay(int i) {
      held.put(i, "order");
      charge(i); // at Thrown
      held.remove(i);
    }

    public void accept(int i) {
      try {
        pay(i);
      } catch (IllegalStateException declined) {
        // The customer is told.
      }
    }
  }

  @Expect(
      cause = "removal-skipped",
      why =
          "Leaking$Caught.accept removes it at line N, but not when it throws ArithmeticException at line N")
  public static class Caught implements IntConsumer {
    private final Set<Integer> held = Collections.synchronizedSet(new HashSet<>());
    int sum;

    public void accept(int i) {
      try {
        held.add(i);
        sum += i / (i % 20); // at Caught
        held.remove(i);
      } catch (ArithmeticException e) {
        sum = 0;
      }
    }
  }

  @Expect(
      cause = "removal-skipped",
      via = "*",
      why = "Leaking$Returned.accept removes it at line N, but not when it returns at line N")
  public static class Returned implements IntConsumer {
    private final Set<Integer>[] held = new Set[] {new HashSet<>(), new HashSet<>()};

    public void accept(int i) {
      Set<Integer> shard = held[i % 2];
      shard.add(i);
      if (i < 0) {
        return;
      }
      if (i % 20 == 0) {
        return; // at Returned
      }
      shard.remove(i);
      shard.remove(i);
    }
  }

  @Expect(
      cause = "removal-skipped",
      retransformations = 2,
      why =
          "Leaking$InCaller.end removes it at line N, but not when Leaking$InCaller.accept branches away at line N")
  public static class InCaller implements IntConsumer {
    private final Set<Integer> held = new HashSet<>();

    void begin(int i) {
      held.add(i);
    }

    void end(int i) {
      held.remove(i);
    }

    public void accept(int i) {
      begin(i);
      if (i % 20 != 0) { // at InCaller
        end(i);
      }
    }
  }

  @Expect(cause = "removal-skipped")
  public static class InCallee implements IntConsumer {
    private final Set<Integer> held = new HashSet<>();

    void end(int i) {
      if (i % 20 == 0) {
        return; // at InCallee
      }
      held.remove(i);
    }

    public void accept(int i) {
      held.add(i);
      end(i);
    }
  }

  @Expect(
      cause = "removal-skipped",
      why =
          "Leaking$Callbacks.closed removes it at line N, but runs for only about 90% of the entries")
  public static class Callbacks implements IntConsumer {
    private final Set<Integer> held = new HashSet<>();

    void opened(int i) {
      held.add(i);
    }

    void closed(int i) {
      held.remove(i); // at Callbacks
    }

    public void accept(int i) {
      for (IntConsumer event :
          i % 10 == 0
              ? List.<IntConsumer>of(this::opened)
              : List.<IntConsumer>of(this::opened, this::closed)) {
        event.accept(i);
      }
    }
  }

  @Expect(
      cause = "removal-misses",
      why =
          "Leaking$NewLambda.accept tries to remove it at line N, but finds nothing: it is given a new lambda, which equals no other")
  public static class NewLambda implements IntConsumer {
    private final List<IntConsumer> held = new ArrayList<>();

    public void accept(int i) {
      held.add((IntConsumer) this::accept);
      held.remove((IntConsumer) this::accept); // at NewLambda
    }
  }

  @Expect(
      cause = "removal-misses",
      why =
          "Leaking$ChangedKey.accept tries to remove it at line N, but finds nothing: its key no longer has the hash or the order that it was added with")
  public static class ChangedKey implements IntConsumer {
    private final Set<List<Integer>> held = new HashSet<>();

    public void accept(int i) {
      List<Integer> key = new ArrayList<>(List.of(i));
      held.add(key);
      key.add(i);
      held.remove(key); // at ChangedKey
    }
  }

  @Expect(
      cause = "removal-misses",
      why =
          "Leaking$LookUpMisses.end tries to remove it at line N, but finds nothing: its key is of another class than the one that was added")
  public static class LookUpMisses implements IntConsumer {
    private final Map<Long, String> held = new HashMap<>();

    void end(int i) {
      if (held.containsKey(i)) {
        held.remove(i); // at LookUpMisses
      }
    }

    public void accept(int i) {
      held.put((long) i, "job");
      end(i);
    }
  }

  /** Its misses are for keys that it is about to add, so they stand for nothing. */
  @Expect(cause = "removal-not-run")
  public static class RemovesFirst implements IntConsumer {
    private final Map<List<Integer>, String> held = new HashMap<>();

    public void forgetAll() {
      held.clear(); // at RemovesFirst
    }

    public void accept(int i) {
      held.remove(List.of(i));
      held.put(List.of(i), "new");
    }
  }

  @Expect(
      cause = "removal-not-run",
      why =
          "Leaking$Counted.release would remove it at line N, but the function there never returns null")
  public static class Counted implements IntConsumer {
    private final Map<Integer, Integer> held = new HashMap<>();

    void release(int i) {
      held.computeIfPresent(i, (key, uses) -> uses == 1 ? null : uses - 1); // at Counted
    }

    public void accept(int i) {
      held.put(i, 2);
      release(i);
    }
  }

  /** Half of its entries leave by a way that no counter is on. */
  @Expect(cause = "unknown")
  public static class UnseenRemoval implements IntConsumer {
    private final Set<Integer> held = new HashSet<>();

    public void forget(int i) {
      held.remove(i);
    }

    public void accept(int i) {
      held.add(i);
      try {
        Set.class.getMethod("remove", Object.class).invoke(held, i % 2 == 0 ? i : -1);
      } catch (ReflectiveOperationException e) {
        throw new AssertionError(e);
      }
    }
  }

  /** Each task is put back, so that taking it is no removal that the others lack. */
  @Expect(cause = "unknown")
  public static class Periodic implements IntConsumer {
    private final Queue<Object> held = new ArrayDeque<>();

    void run() {
      held.add(held.poll());
    }

    public void accept(int i) {
      for (Runnable step : List.<Runnable>of(() -> held.add(new Object()), this::run)) {
        step.run();
      }
    }
  }
}
