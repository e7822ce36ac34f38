package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.AgentParts.call;
import static io.leakchaser.it.programs.AgentParts.list;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Prints what the native library knows of local variables and of fields. */
public final class HiddenRoots {
  private static final int VIRTUAL_THREADS = 1_200;
  private static volatile boolean done;

  private record Local(String name) {}

  private static final class Neverloaded {}

  @SuppressWarnings("unused")
  private static final class Declaring {
    static long count;
    Neverloaded reference;
  }

  private HiddenRoots() {}

  public static void main(String[] arguments) throws Exception {
    Object view = AgentParts.at("checking", "heap", "live", "hidden");
    Object reader = AgentParts.at("checking", "heap", "live", "reader");
    Thread platform = new Thread(() -> park("platform"));
    platform.start();
    awaitParked(platform);
    System.out.println(describe(list(view, "all"), List.of(platform)));

    Object prepared = new Declaring();
    System.out.println("statics: " + describe(call(reader, "of", prepared.getClass(), true)));
    System.out.println("fields: " + describe(call(reader, "of", prepared.getClass(), false)));
    System.out.println("unprepared: " + call(reader, "of", Neverloaded.class, true));
    if (Runtime.version().feature() >= 21) {
      listVirtualThreads(view);
    }
    done = true;
    LockSupport.unpark(platform);
  }

  private static void listVirtualThreads(Object view) throws Exception {
    List<Thread> unmounted = new ArrayList<>();
    for (int i = 0; i < VIRTUAL_THREADS; i++) {
      unmounted.add(startVirtual(() -> park("unmounted")));
    }
    unmounted.forEach(HiddenRoots::awaitParked);
    CountDownLatch spinning = new CountDownLatch(1);
    Thread mounted = startVirtual(() -> spin(spinning));
    spinning.await();
    System.out.println(describe(list(view, "all"), List.of(mounted)));
    List<String> found = describe(list(view, "localsOf", unmounted), unmounted);
    System.out.println(found.size() + " of " + found.stream().distinct().toList());
  }

  private static String describe(Object fields) throws ReflectiveOperationException {
    return List.of((String[]) call(fields, "names"))
        + " "
        + new String((char[]) call(fields, "sorts"));
  }

  private static Thread startVirtual(Runnable work) throws ReflectiveOperationException {
    return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
  }

  private static List<String> describe(List<?> roots, List<Thread> threads) throws Exception {
    List<String> found = new ArrayList<>();
    for (Object root : roots) {
      if (call(root, "object") instanceof Local local
          && call(root, "thread") instanceof Thread thread
          && threads.contains(thread)) {
        found.add(local.name() + " in " + call(root, "method"));
      }
    }
    return threads.size() == 1 ? found.stream().distinct().limit(1).toList() : found;
  }

  private static void awaitParked(Thread thread) {
    while (thread.getState() != Thread.State.WAITING) {
      LockSupport.parkNanos(100_000);
    }
  }

  private static void park(String name) {
    Local local = new Local(name);
    try {
      while (!done) {
        LockSupport.park();
      }
    } finally {
      Reference.reachabilityFence(local);
    }
  }

  private static void spin(CountDownLatch spinning) {
    Local local = new Local("mounted");
    spinning.countDown();
    try {
      while (!done) {
        Thread.onSpinWait();
      }
    } finally {
      Reference.reachabilityFence(local);
    }
  }
}
