package io.leakchaser.it.programs;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Programs that live only if what they drop is collected at once. Each also leaks into a log. */
public final class Tight {
  public static final String HOLDER = Tight.class.getName() + ".log";

  static final List<long[]> log = new ArrayList<>();
  static Object current;
  static volatile Object garbage;

  private interface Round {
    void run() throws Exception;
  }

  private record Node(Node left, Node right) {}

  private record Receipt(int number) {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "tables" -> repeat(30, Tight::reloadTable);
      case "buffers" -> repeat(200, Tight::swapBuffers);
      case "classes" -> repeat(200, Tight::defineClasses);
      case "trees" -> growTrees();
      case "recovers" -> recover();
      case "litters" -> leaveGarbage();
      default -> abandonVirtualThreads();
    }
  }

  private static void repeat(int times, Round round) throws Exception {
    for (int i = 0; i < times; i++) {
      round.run();
      log.add(new long[2_000]);
      Thread.sleep(20);
    }
  }

  /** Each table takes most of the heap. */
  private static void reloadTable() {
    current = null;
    Map<Integer, byte[]> table = new HashMap<>();
    current = table;
    for (int i = 0; i < Runtime.getRuntime().maxMemory() * 0.6 / 1_100; i++) {
      table.put(i, new byte[1_000]);
    }
  }

  /** Two sets of buffers do not fit in 32 MB. */
  private static void swapBuffers() {
    current = null;
    current = Stream.generate(() -> ByteBuffer.allocateDirect(1 << 20)).limit(20).toList();
  }

  private static void defineClasses() {
    for (int i = 0; i < 10; i++) {
      ClassLoader loader =
          new ClassLoader() {
            @SuppressWarnings("unused")
            final byte[] resources = new byte[1 << 20];
          };
      garbage = Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (p, m, a) -> null);
    }
  }

  /** Half of the heap is small objects. It waits for its input to end. */
  private static void growTrees() throws Exception {
    long trees = Runtime.getRuntime().maxMemory() / 2 / (63 * 24);
    current = Stream.generate(() -> tree(6)).limit(trees).toList();
    repeat(400, () -> {});
    System.out.println("grown");
    System.in.read();
  }

  private static Node tree(int depth) {
    return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1));
  }

  /** It ends with the heap all but full of garbage, which no collection has had to clear. */
  private static void leaveGarbage() {
    current = tree(16);
    MemoryPoolMXBean old =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Tenured Gen"))
            .findAny()
            .orElseThrow();
    while (old.getUsage().getMax() - old.getUsage().getUsed() > 2_000_000) {
      garbage = new byte[100_000];
    }
    // Until a young collection has just left as much free as a check asks for at its start.
    for (int i = 0; i < 4_000 && Runtime.getRuntime().freeMemory() < 3_500_000; i++) {
      garbage = new byte[1_000];
    }
  }

  /** A record's methods are first needed after the heap has run out. */
  private static void recover() throws InterruptedException {
    try {
      for (int i = 0; ; i++) {
        log.add(new long[64]);
        if (i % 100 == 0) {
          Thread.sleep(1);
        }
      }
    } catch (OutOfMemoryError full) {
      Thread.sleep(500);
      log.clear();
    }
    System.out.println(new Receipt(1));
  }

  private static void abandonVirtualThreads() throws Exception {
    Runnable parks =
        () -> {
          garbage = new byte[1_000];
          LockSupport.park();
        };
    List<Reference<Object>> threads = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      threads.add(
          new WeakReference<>(
              Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, parks)));
    }
    for (int i = 0; i < 50 && threads.size() > 10; i++) {
      Thread.sleep(100);
      System.gc();
      threads.removeIf(thread -> thread.refersTo(null));
    }
    System.out.println(threads.size());
  }
}
