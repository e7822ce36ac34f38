package io.leakchaser.it.programs;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import java.util.stream.Stream;

/** Heaps in which no one field plainly owns the leak. Each dies, or is dumped twice. */
@SuppressWarnings({"ArrayRecordComponent", "Finalize", "deprecation", "removal"})
public final class Untidy {
  public record Line(byte[] text) {}

  public record Listener(Line line) {}

  public record Topic(List<Line> messages) {}

  public record Outbox(List<Line> waiting, int capacity) {}

  public static final class Socket {
    final byte[] buffer = new byte[10_000];

    @Override
    protected void finalize() {
      LockSupport.parkNanos(1_000_000_000);
    }
  }

  public static final class Plugin implements Filter {
    static final List<byte[]> RESOURCES =
        Stream.generate(() -> new byte[5_000]).limit(300).toList();

    @Override
    public boolean isLoggable(LogRecord record) {
      return RESOURCES.isEmpty();
    }
  }

  static final List<Object> filters = new ArrayList<>();
  static final List<Listener> listeners = new ArrayList<>();
  static final List<Topic> topics = new ArrayList<>();
  static final List<byte[]> uploads = new ArrayList<>();
  static final Map<Integer, Line> sessions = new HashMap<>();
  static final Map<Integer, Line> pages = new HashMap<>();
  static final Map<Integer, Line> recent =
      new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Integer, Line> eldest) {
          return size() > 5_000;
        }
      };

  static final Outbox outbox = new Outbox(new ArrayList<>(), 8_000);

  static volatile Object last;

  private Untidy() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "threads" -> serveSeveral();
      case "resizing" -> collect();
      case "finalizers" -> dropSockets(Integer.MAX_VALUE);
      case "some finalizers" -> dropSockets(6_000);
      case "twice" -> growBetweenDumps();
      default -> repeat(arguments[0]);
    }
  }

  private static void repeat(String what) throws ReflectiveOperationException {
    URL[] here = {Untidy.class.getProtectionDomain().getCodeSource().getLocation()};
    for (int i = 0; ; i++) {
      Line line = new Line(new byte[500]);
      if (what.equals("static")) {
        put(sessions, i, line);
      } else if (what.equals("indexed")) {
        recent.put(i, line);
        listeners.add(new Listener(line));
      } else {
        filters.add(
            new URLClassLoader(here, null)
                .loadClass(Plugin.class.getName())
                .getConstructor()
                .newInstance());
      }
    }
  }

  private static void put(Map<Integer, Line> map, int key, Line line) {
    map.put(key, new Line(line.text().clone()));
  }

  private static void serveSeveral() throws InterruptedException {
    for (int i = 0; i < 4; i++) {
      CountDownLatch loaded = new CountDownLatch(1);
      Runnable request = i == 2 ? () -> exportAll(loaded) : () -> load(200, loaded);
      new Thread(request, "worker-" + i + " /orders?card=" + Dumped.SECRET).start();
      loaded.await();
    }
    last = new byte[20 << 20];
  }

  private static void exportAll(CountDownLatch loaded) {
    load(18_000, loaded);
  }

  private static void load(int count, CountDownLatch loaded) {
    List<Line> lines = new ArrayList<>();
    try {
      while (lines.size() < count) {
        lines.add(new Line(new byte[1_000]));
      }
      loaded.countDown();
      Threads.waitForEver();
    } finally {
      Reference.reachabilityFence(lines);
    }
  }

  private static void collect() {
    List<Object> all = new ArrayList<>();
    while (all.size() < Integer.MAX_VALUE) {
      all.add("the same");
    }
  }

  private static void dropSockets(int count) throws InterruptedException {
    for (int i = 0; i < count; i++) {
      last = new Socket();
      if (i % 5 == 0) {
        Thread.sleep(count == Integer.MAX_VALUE ? 1 : 4);
      }
    }
  }

  private static void growBetweenDumps() throws IOException {
    Stream.generate(() -> new Topic(new ArrayList<>())).limit(10).forEach(topics::add);
    for (int round = 1; round <= 2; round++) {
      for (int i = 0; i < 5_000; i++) {
        topics.get(i % topics.size()).messages().add(new Line(new byte[200]));
        render(round * 5_000 + i);
        if (outbox.waiting().size() < outbox.capacity()) {
          outbox.waiting().add(new Line(new byte[200]));
        }
      }
      int bytes = round == 1 ? 8 : 95_000;
      Stream.generate(() -> new byte[bytes]).limit(round == 1 ? 2_000 : 200).forEach(uploads::add);
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpHeap(round + ".hprof", true);
    }
  }

  private static void render(int page) {
    if (pages.size() >= 50_000) {
      pages.clear();
    }
    pages.put(page, new Line(new byte[200]));
  }
}
