package io.leakchaser.it.programs;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Has something of a known size for each view. It dumps its heap, adds to it and dumps again. */
public final class Inspected {
  public static final int ROWS = 1_000;
  public static final int MEGABYTE = 1 << 20;

  /** Has no instance of its own. */
  public abstract static class Entity {}

  /** Retains 1,032 bytes. */
  public static final class Row extends Entity {
    final byte[] data = new byte[1_000];
  }

  public record Link(Link next) {}

  private record Table(List<Row> rows) {}

  private static final Map<String, Table> tables = new HashMap<>();
  private static final List<Row> recent = new ArrayList<>();
  private static final List<Object> plugins = new ArrayList<>();
  private static Link chain;

  /** Takes nothing from what the chain retains. */
  static Reference<Link> second;

  private Inspected() {}

  public static void main(String[] arguments) throws Exception {
    URL[] here = {Inspected.class.getProtectionDomain().getCodeSource().getLocation()};
    for (int i = 0; i < 3; i++) {
      Class<?> plugin = new URLClassLoader(here, null).loadClass(Dying.Plugin.class.getName());
      plugins.add(plugin.getConstructor().newInstance());
      start("worker-" + i + "?" + Dumped.SECRET, (i + 1) * MEGABYTE);
    }
    for (int i = 0; i < 50 * ROWS; i++) {
      chain = new Link(chain);
    }
    second = new WeakReference<>(chain.next());
    add(recent, 10);
    dump("monday");
    for (int i = 0; i < 4; i++) {
      tables.put(Dumped.SECRET + i, new Table(add(new ArrayList<>(), ROWS)));
    }
    dump("friday");
  }

  private static List<Row> add(List<Row> rows, int count) {
    for (int i = 0; i < count; i++) {
      rows.add(new Row());
    }
    return rows;
  }

  private static void start(String name, int bytes) {
    Thread worker = new Thread(() -> serve(bytes), name);
    worker.setDaemon(true);
    worker.start();
    while (worker.getState() != Thread.State.WAITING) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private static void serve(int bytes) {
    byte[] request = new byte[bytes];
    try {
      render(request, tables);
    } finally {
      Reference.reachabilityFence(request);
    }
  }

  /** Of its three locals, it retains only the one that it made. */
  private static void render(byte[] request, Object lasting) {
    byte[] page = new byte[ROWS];
    try {
      while (!Thread.interrupted()) {
        LockSupport.park();
      }
    } finally {
      Reference.reachabilityFence(List.of(request, lasting, page));
    }
  }

  private static void dump(String folder) throws Exception {
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpHeap(Files.createDirectory(Path.of(folder)).resolve("heap.hprof").toString(), true);
  }
}
