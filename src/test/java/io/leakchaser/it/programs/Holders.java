package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import java.lang.ref.Reference;
import java.net.URLClassLoader;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Paths from every kind of root, and the field that is named on each. */
public final class Holders {
  public static void main(String[] args) throws Exception {
    Scenarios.runOnce(Holders.class);
    Checks.last();
  }

  static Item doomed() {
    Item item = new Item();
    LeakChaser.assertDies(item);
    return item;
  }

  /** Leaves a new thread waiting, with what it was supplied in a local variable. */
  static void holdOnAStack(Supplier<Object> supplier) throws InterruptedException {
    CountDownLatch holding = new CountDownLatch(1);
    Threads.start(
        () -> {
          Object local = supplier.get();
          holding.countDown();
          try {
            Threads.waitForEver();
          } finally {
            Reference.reachabilityFence(local);
          }
        });
    holding.await();
  }

  static final class StaticFieldHolds implements Scenarios.Once {
    @Reported(count = 1)
    static Item kept;

    @Override
    public void run() {
      kept = doomed();
    }
  }

  static final class ContainersAreLookedThrough implements Scenarios.Once {
    @Reported(count = 1)
    final Map<String, List<Optional<Object[]>>> kept = new HashMap<>();

    @Override
    public void run() {
      kept.put("key", List.of(Optional.of(new Object[] {doomed()})));
    }
  }

  static final class OwnMapAndItsNestedClassesAreContainers implements Scenarios.Once {
    static final class OneEntryMap extends AbstractMap<String, Item> {
      static final class Slot {
        Item value;
      }

      final Slot slot = new Slot();

      @Override
      public Set<Entry<String, Item>> entrySet() {
        return Set.of(Map.entry("key", slot.value));
      }
    }

    @Reported(count = 1)
    final OneEntryMap kept = new OneEntryMap();

    @Override
    public void run() {
      kept.slot.value = doomed();
    }
  }

  static final class FieldsPastTheAnchorAreNotNamed implements Scenarios.Once {
    record Wrapper(Item item) {}

    @Reported(type = void.class, count = 5)
    final List<Wrapper> kept = new ArrayList<>();

    @Override
    public void run() {
      for (int i = 0; i < 5; i++) {
        kept.add(new Wrapper(doomed()));
      }
    }
  }

  static final class ChainIsHeldByTheFieldBeforeItsFirstLink implements Scenarios.Once {
    static final class Link {
      Link next;
    }

    @Reported(type = Link.class, count = 100)
    Link first;

    @Override
    public void run() {
      for (int i = 0; i < 100; i++) {
        Link link = new Link();
        LeakChaser.assertDies(link);
        link.next = first;
        first = link;
      }
    }
  }

  static final class LambdasHoldWhatTheyCapture implements Scenarios.Once {
    @Reported(type = void.class, count = 5)
    final List<Runnable> listeners = new ArrayList<>();

    @Override
    public void run() {
      for (int i = 0; i < 5; i++) {
        listeners.add(doomed()::use);
      }
    }
  }

  static final class ThreadLocalIsNamedByTheFieldWithItsKey implements Scenarios.Once {
    @Reported(count = 1)
    static final ThreadLocal<Item> current = new ThreadLocal<>();

    @Override
    public void run() {
      current.set(doomed());
    }
  }

  static final class FieldAfterAThreadLocalIsNamed implements Scenarios.Once {
    static final class Context {
      @Reported(count = 1)
      final Item item = doomed();
    }

    static final ThreadLocal<Context> current = new ThreadLocal<>();

    @Override
    public void run() {
      current.set(new Context());
    }
  }

  @Reported(count = 1, holder = "java.lang.Thread.threadLocals")
  static final class ThreadLocalWithItsKeyInNoFieldIsNamedByTheThread implements Scenarios.Once {
    @Override
    @SuppressWarnings("ThreadLocalUsage") // Its key must be in no field.
    public void run() throws InterruptedException {
      holdOnAStack(
          () -> {
            ThreadLocal<Item> key = new ThreadLocal<>();
            key.set(doomed());
            return key;
          });
    }
  }

  static final class RemovedThreadLocalHoldsNothing implements Scenarios.Once {
    static final ThreadLocal<Item> current = new ThreadLocal<>();

    @Override
    public void run() {
      current.set(doomed());
      current.remove();
    }
  }

  @Reported(count = 1)
  static final class LocalVariableHoldsAtARequestedCheck implements Scenarios.Once {
    @Override
    public void run() throws InterruptedException {
      holdOnAStack(() -> doomed());
    }
  }

  static final class StaticIsPreferredToAShorterPathFromAThread implements Scenarios.Once {
    static final ThreadLocal<Item> current = new ThreadLocal<>();

    @Reported(count = 1)
    static Object kept;

    @Override
    public void run() throws InterruptedException {
      Item item = doomed();
      kept = new Object[][][][][][] {{{{{{item}}}}}};
      holdOnAStack(
          () -> {
            current.set(item);
            return item;
          });
    }
  }

  static final class ThreadsFieldIsPreferredToAStack implements Scenarios.Once {
    @Reported(count = 1)
    static final ThreadLocal<Item> current = new ThreadLocal<>();

    @Override
    public void run() throws InterruptedException {
      holdOnAStack(
          () -> {
            current.set(doomed());
            return current.get();
          });
    }
  }

  static final class InstanceHoldsItsClassLoader implements Scenarios.Once {
    @Reported(type = URLClassLoader.class, count = 1)
    Object plugin;

    @Override
    public void run() throws Exception {
      plugin = Plugins.load();
      LeakChaser.assertDies(plugin.getClass().getClassLoader());
    }
  }

  @Reported(count = 1, holder = "io.leakchaser.it.programs.Plugins$Plugin.state")
  static final class ClassLoaderHoldsTheStaticsOfItsClasses implements Scenarios.Once {
    ClassLoader loader;

    @Override
    public void run() throws Exception {
      Consumer<Object> plugin = Plugins.load();
      plugin.accept(doomed());
      loader = plugin.getClass().getClassLoader();
    }
  }

  static final class DroppedClassLoaderHoldsNothing implements Scenarios.Once {
    @Override
    public void run() throws Exception {
      Consumer<Object> plugin = Plugins.load();
      plugin.accept(doomed());
      LeakChaser.assertDies(plugin.getClass().getClassLoader());
    }
  }

  static final class ClassValueHolds implements Scenarios.Once {
    static final class Metadata {
      @Reported(count = 1)
      Item item;
    }

    static final ClassValue<Metadata> metadata =
        new ClassValue<>() {
          @Override
          protected Metadata computeValue(Class<?> type) {
            return new Metadata();
          }
        };

    @Override
    public void run() {
      metadata.get(String.class).item = doomed();
    }
  }
}
