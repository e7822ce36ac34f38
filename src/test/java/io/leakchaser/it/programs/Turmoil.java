package io.leakchaser.it.programs;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import io.leakchaser.Transaction;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/**
 * Starts and stops the agent in its own JVM while threads and classes come and go, fills the heap,
 * and exits with all that going on. Its arguments are the agent, a profiler, the rounds and, to end
 * with the profiler in place of the agent, any fourth.
 */
public final class Turmoil {
  private static final List<Thread> virtualThreads = new CopyOnWriteArrayList<>();
  static volatile Object sink;

  /** Defined anew by each loader, so that samples have frames of classes that get unloaded. */
  public static final class Plugin implements Callable<Object> {
    @Override
    public Object call() {
      Object[] made = new Object[200];
      for (int i = 0; i < made.length; i++) {
        made[i] = new byte[i];
      }
      return made;
    }
  }

  private static final class PluginLoader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(Plugin.class.getName(), bytes, 0, bytes.length);
    }
  }

  private Turmoil() {}

  public static void main(String[] arguments) throws Exception {
    byte[] plugin;
    try (InputStream in = Turmoil.class.getResourceAsStream("Turmoil$Plugin.class")) {
      plugin = in.readAllBytes();
    }
    VirtualMachine self = VirtualMachine.attach("" + ProcessHandle.current().pid());
    repeat(() -> runPlugin(plugin));
    repeat(Turmoil::runThread);
    int rounds = Integer.parseInt(arguments[2]);
    for (int round = 0; round < rounds; round++) {
      self.loadAgent(arguments[0], "sampler=jvm,auto=off,exitCheck=off");
      exercise(plugin);
      if (round == 0) {
        System.out.println("profiler while running: " + startsProfiler(self, arguments[1]));
        fillHeap();
        exercise(plugin);
      }
      self.loadAgent(arguments[0], "!STOP ");
    }
    System.out.println("rounds: " + rounds);
    if (arguments.length > 3) {
      System.out.println("profiler after stop: " + startsProfiler(self, arguments[1]));
    } else {
      self.loadAgent(arguments[0], "sampler=jvm,auto=off,exitCheck=off");
      exercise(plugin);
    }
    System.exit(0);
  }

  /** Reads the samples only when classes in their stacks are gone. */
  private static void exercise(byte[] plugin) throws Exception {
    WeakReference<Object> loader = runPlugin(plugin);
    while (!loader.refersTo(null)) {
      System.gc();
    }
    AgentParts.call(AgentParts.at("checking", "heap"), "live");
    Object view = AgentParts.at("checking", "heap", "live", "hidden");
    Object ledger = AgentParts.at("tracker", "ledger");
    sink = AgentParts.list(view, "localsOf", List.copyOf(virtualThreads));
    if (AgentParts.list(view, "all").isEmpty()) {
      throw new AssertionError("no roots");
    }
    sink = null;
    while (AgentParts.list(ledger, "all").isEmpty()) {
      runPlugin(plugin);
    }
  }

  @Transaction
  static WeakReference<Object> runPlugin(byte[] bytes) throws Exception {
    PluginLoader loader = new PluginLoader();
    sink = ((Callable<?>) loader.define(bytes).getConstructor().newInstance()).call();
    return new WeakReference<>(loader);
  }

  private static Object runThread() throws Exception {
    Runnable work =
        () -> {
          sink = new Plugin().call();
          LockSupport.parkNanos(1);
          sink = new Plugin().call();
        };
    Thread platform = new Thread(work);
    platform.start();
    if (Runtime.version().feature() >= 21) {
      Thread virtual =
          (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
      virtualThreads.add(virtual);
      virtual.join();
      virtualThreads.clear();
    }
    platform.join();
    return platform;
  }

  /** The heap is filled while the other threads rest: a JDK class could not be initialised then. */
  @SuppressWarnings("ModifiedButNotUsed") // The ballast only has to take room.
  private static synchronized void fillHeap() {
    List<Object> ballast = new ArrayList<>();
    try {
      while (true) {
        ballast.add(new long[1_000]);
      }
    } catch (OutOfMemoryError e) {
      ballast.clear();
      System.out.println("the heap was full");
    }
  }

  private static boolean startsProfiler(VirtualMachine self, String library) throws Exception {
    try {
      self.loadAgentPath(library);
      return true;
    } catch (AgentLoadException | AgentInitializationException e) {
      return false;
    }
  }

  private static void repeat(Callable<Object> work) {
    Runnable loop =
        () -> {
          try {
            while (true) {
              synchronized (Turmoil.class) {
                work.call();
              }
              Thread.sleep(1);
            }
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        };
    new Thread(loop).start();
  }
}
