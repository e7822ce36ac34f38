package io.leakchaser.it.programs;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Does the same work twice and dumps its heap after each, or fills the heap, or just leaks. */
public final class Dumped {
  public static final String SECRET = "card-4111-1111";
  public static final int ROUND = 2_000;
  public static final int THREADS = 60;

  public record Session(String card, Object data) {}

  public record Order(Object data) {}

  private record Lender(List<Order> lent) {}

  private static final Map<Integer, Session> sessions = new HashMap<>();
  private static final List<Order> orders = new ArrayList<>();
  private static final Map<Integer, Order> ordersById = new HashMap<>();
  private static final Queue<byte[]> bounded = new ArrayBlockingQueue<>(10 * ROUND);
  private static final byte[] table = new byte[3 << 20];
  private static final Map<Object, byte[]> purged = new WeakHashMap<>();
  private static final List<Map<Object, byte[]>> unpurged = new ArrayList<>();

  private static final List<long[]> setUpLate = new ArrayList<>();

  private static final Map<Integer, Reference<byte[]>> soft = new HashMap<>();
  private static final ReferenceQueue<byte[]> softQueue = new ReferenceQueue<>();

  /** In the earlier dump, its list has a shorter path, and so another holder. */
  private static final Lender lender = new Lender(new ArrayList<>());

  private static List<Order> borrowed = List.of();

  private Dumped() {}

  public static void main(String[] arguments) throws IOException {
    table[0] = 1;
    switch (arguments[0]) {
      case "twice" -> {
        borrowed = lender.lent();
        Stream.generate(() -> new Order(new byte[200])).limit(ROUND).forEach(borrowed::add);
        work(1);
        dump("earlier.hprof", true);
        work(2);
        Stream.generate(() -> new long[1_000]).limit(20).forEach(setUpLate::add);
        borrowed = List.of();
        dump("later.hprof", true);
        dropSessions();
      }
      case "fill" -> fill();
      default -> {
        for (int id = 0; id < 10 * ROUND; id++) {
          login(id);
        }
      }
    }
  }

  static void login(int id) {
    sessions.put(id, new Session(SECRET + id, new byte[2_000]));
  }

  private static void fill() {
    for (int id = 0; id >= 0; id++) {
      login(id);
    }
  }

  private static void work(int round) {
    Map<Object, byte[]> neverUsedAgain = new WeakHashMap<>();
    unpurged.add(neverUsedAgain);
    List<Object> keys = new ArrayList<>();
    for (int id = round * ROUND; id < (round + 1) * ROUND; id++) {
      login(id);
      Order order = new Order(new byte[1_000]);
      orders.add(order);
      ordersById.put(id, order);
      bounded.add(new byte[500]);
      soft.put(id, new SoftReference<>(new byte[10], softQueue));
      neverUsedAgain.put(newKey(keys), new byte[200]);
      // The second round leaves twice as many dead entries, but they are other ones.
      for (int i = 0; i < round; i++) {
        purged.put(newKey(keys), new byte[200]);
      }
    }
    for (int i = 0; i < THREADS; i++) {
      Thread poller = new Thread(Dumped::idle, "poller-" + round + "-" + i);
      poller.setDaemon(true);
      poller.start();
    }
    keys.clear();
    awaitQueues();
  }

  private static Object newKey(List<Object> keys) {
    keys.add(new Object());
    return keys.get(keys.size() - 1);
  }

  /** One thread enqueues the references of one collection before those of the next. */
  private static void awaitQueues() {
    for (int i = 0; i < 2; i++) {
      ReferenceQueue<Object> queue = new ReferenceQueue<>();
      Reference<Object> last = new WeakReference<>(new Object(), queue);
      try {
        System.gc();
        while (queue.poll() == null) {
          LockSupport.parkNanos(1_000_000);
        }
      } finally {
        Reference.reachabilityFence(last);
      }
    }
  }

  private static void idle() {
    while (!Thread.interrupted()) {
      LockSupport.park();
    }
  }

  private static void dropSessions() throws IOException {
    sessions.clear();
    lender.lent().clear();
    dump("with garbage", false);
  }

  /** The JVM insists on the ending .hprof, and users need not. */
  private static void dump(String name, boolean live) throws IOException {
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("new.hprof", live);
    Files.move(Path.of("new.hprof"), Path.of(name));
  }
}
