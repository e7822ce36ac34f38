package io.leakchaser.tracker.hprof;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** Builds seeded random graphs in a JVM of its own, and dumps its heap. */
final class RandomGraphProgram {
  static final String THREAD_NAME = "holder-\u03a9\u4e16";
  static final int NODES = 1_500;

  static Object staticGraph;
  static Object proxy;
  static Supplier<Object> lambda;
  static String lambdaName;
  static Object[] samples;

  static class Node {
    byte flag = -3;
    Object first;
    long stamp = Long.MIN_VALUE + 5;
    Object second;
  }

  static class Plain extends Node {
    boolean yes = true;
    char letter = '\uffee';
    double ratio = 0.5;
  }

  @SuppressWarnings("HidingField")
  static final class Hiding extends Plain {
    short small = -300;
    Object first;
    float weight = 2;
    int count = -70_000;
  }

  static final class HeldByVirtualThread {}

  /** Runs the program, and returns its dump. */
  static Path dump(Path folder, long seed, String... options) throws Exception {
    Path dump = folder.resolve("graph.hprof");
    Path log = folder.resolve("output.txt");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.addAll(List.of("-Xmx128m", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(RandomGraphProgram.class.getName(), dump.toString(), "" + seed));
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      if (process.waitFor() != 0) {
        assumeTrue(
            !Files.readString(log).contains("not supported"), "This JDK lacks the collector");
        throw new AssertionError(Files.readString(log));
      }
      return dump;
    } finally {
      process.destroyForcibly();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Random random = new Random(Long.parseLong(arguments[1]));
    staticGraph = graph(random);
    proxy =
        Proxy.newProxyInstance(
            new URLClassLoader(new URL[0]),
            new Class<?>[] {Runnable.class},
            (self, method, values) -> null);
    lambda = () -> random;
    lambdaName = lambda.getClass().getTypeName();
    samples =
        new Object[] {
          new Hiding(), "caf\u00e9", new int[] {0, 256, 0, 0}, int.class, new Node[1][1]
        };

    CountDownLatch holding = new CountDownLatch(Runtime.version().feature() >= 21 ? 2 : 1);
    Thread thread = new Thread(() -> hold(graph(random), holding), THREAD_NAME);
    thread.setDaemon(true);
    thread.start();
    if (Runtime.version().feature() >= 21) {
      Runnable task = () -> hold(new HeldByVirtualThread(), holding);
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    }
    holding.await();
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(arguments[0], true);
  }

  private static void hold(Object held, CountDownLatch holding) {
    holding.countDown();
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    } finally {
      Reference.reachabilityFence(held);
    }
  }

  private static Object graph(Random random) {
    Node[] nodes = new Node[NODES];
    Arrays.setAll(
        nodes,
        i -> random.nextBoolean() ? new Hiding() : random.nextBoolean() ? new Plain() : new Node());
    for (Node node : nodes) {
      node.first = value(nodes, random);
      node.second = value(nodes, random);
      if (node instanceof Hiding hiding) {
        hiding.first = value(nodes, random);
      }
    }
    return Arrays.copyOf(nodes, 10);
  }

  private static Object value(Node[] nodes, Random random) {
    Node node = nodes[random.nextInt(nodes.length)];
    return switch (random.nextInt(10)) {
      case 0 -> null;
      case 1 -> new long[random.nextInt(5)];
      case 2 -> new Object[] {null, node, node, nodes[random.nextInt(nodes.length)]};
      case 3 -> Boolean.getBoolean("allStrong") ? node : new WeakReference<>(node);
      case 4 -> new ArrayList<>(List.of(node));
      default -> node;
    };
  }

  private RandomGraphProgram() {}
}
