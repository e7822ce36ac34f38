package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What counts as alive. */
public final class Liveness {
  public static void main(String[] args) throws Exception {
    Scenarios.runOnce(Liveness.class);
    Checks.last();
  }

  static Item doomed() {
    Item item = new Item();
    LeakChaser.assertDies(item);
    return item;
  }

  static void collectUntil(CountDownLatch done) throws InterruptedException {
    do {
      System.gc();
    } while (!done.await(50, TimeUnit.MILLISECONDS));
  }

  static final class SoftlyWeaklyOrPhantomHeldIsDead implements Scenarios.Once {
    final List<Reference<Item>> references = new ArrayList<>();

    @Override
    public void run() {
      references.add(new SoftReference<>(doomed()));
      references.add(new WeakReference<>(doomed()));
      references.add(new PhantomReference<>(doomed(), new ReferenceQueue<>()));
    }
  }

  static final class HeldWeaklyAndStronglyIsAlive implements Scenarios.Once {
    WeakReference<Item> reference;

    @Reported(count = 1)
    final Item[][] kept = new Item[1][1];

    @Override
    public void run() {
      kept[0][0] = doomed();
      reference = new WeakReference<>(kept[0][0]);
    }
  }

  static final class ValueOfADeadWeakKeyIsDead implements Scenarios.Once {
    final Map<Object, Item> values = new WeakHashMap<>();

    @Override
    public void run() {
      values.put(new Object(), doomed());
    }
  }

  static final class ValueOfALiveWeakKeyIsAlive implements Scenarios.Once {
    final Object key = new Object();

    @Reported(count = 1)
    final Map<Object, Item> values = new WeakHashMap<>();

    @Override
    public void run() {
      values.put(key, doomed());
    }
  }

  static final class ValueThatKeepsItsWeakKeyIsAlive implements Scenarios.Once {
    @Reported(count = 1)
    final Map<Object, Item> values = new WeakHashMap<>();

    @Override
    public void run() {
      Item item = doomed();
      values.put(item, item);
    }
  }

  static final class ValueOfADeadThreadLocalIsDead implements Scenarios.Once {
    @Override
    public void run() {
      new ThreadLocal<Item>().set(doomed());
    }
  }

  static final class FieldOfAClearedReferenceIsDead implements Scenarios.Once {
    static final class Entry extends WeakReference<Object> {
      Item value;

      Entry() {
        super(new Object());
      }
    }

    final Entry entry = new Entry();

    @Override
    public void run() {
      entry.value = doomed();
    }
  }

  static final class HeldByAFinalizerAboutToRunIsDead implements Scenarios.Once {
    final CountDownLatch blocked = new CountDownLatch(1);
    Owner owner;

    final class Owner {
      Item item;

      // Stalls the finalizer thread, so that later owners stay in its queue.
      @Override
      @SuppressWarnings({"deprecation", "removal", "Finalize"})
      protected void finalize() {
        blocked.countDown();
        Threads.waitForEver();
      }
    }

    @Override
    public void run() throws InterruptedException {
      owner = new Owner();
      owner = null;
      collectUntil(blocked);
      owner = new Owner();
      owner.item = doomed();
      owner = null;
    }
  }

  static final class HeldByACleanerAboutToRunIsDead implements Scenarios.Once {
    final Cleaner cleaner = Cleaner.create();

    @Override
    public void run() throws InterruptedException {
      CountDownLatch blocked = new CountDownLatch(1);
      cleaner.register(
          new Object(),
          () -> {
            blocked.countDown();
            Threads.waitForEver();
          });
      collectUntil(blocked);
      cleaner.register(new Object(), doomed()::use);
    }
  }

  static final class HeldByTheCleanerOfALiveObjectIsAlive implements Scenarios.Once {
    static final class Action implements Runnable {
      @Reported(count = 1)
      final Item item = doomed();

      @Override
      public void run() {
        item.use();
      }
    }

    final Cleaner cleaner = Cleaner.create();
    final Object owner = new Object();

    @Override
    public void run() {
      cleaner.register(owner, new Action());
    }
  }
}
