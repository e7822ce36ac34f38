package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Region;
import io.leakchaser.Share;
import io.leakchaser.Transaction;
import java.io.File;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/** What a CHECK transaction may leave behind. */
public final class Sharing {
  public static void main(String[] args) throws Exception {
    Scenarios.runOnce(Sharing.class);
    Checks.last();
  }

  static final class ShareRegionExemptsWhereverItIsStored implements Scenarios.Once {
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      Item item;
      try (Region shared = LeakChaser.share()) {
        item = new Item();
      }
      kept = item;
    }
  }

  static final class SharedSupplierExempts implements Scenarios.Once {
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      kept = LeakChaser.share(Item::new);
    }
  }

  static final class AnnotatedMethodExempts implements Scenarios.Once {
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      kept = cached();
    }

    @Share
    Item cached() {
      return new Item();
    }
  }

  /** Silent only with a share option for its method. */
  public static final class MethodNamedByAnOptionExempts implements Scenarios.Once {
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      kept = cached();
    }

    Item cached() {
      return new Item();
    }
  }

  static final class NestedShareLeavesTheOuterOneOpen implements Scenarios.Once {
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      try (Region outer = LeakChaser.share()) {
        LeakChaser.share().close();
        kept = new Item();
      }
    }
  }

  static final class StoringInsideAShareExemptsNothing implements Scenarios.Once {
    @Reported(count = 1)
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      Item item = new Item();
      try (Region shared = LeakChaser.share()) {
        kept = item;
      }
    }
  }

  static final class StoringInASharedObjectExemptsNothing implements Scenarios.Once {
    @Reported(count = 1)
    Item[] kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      kept = LeakChaser.share(() -> new Item[1]);
      kept[0] = new Item();
    }
  }

  static final class ExceptionEndsAShare implements Scenarios.Once {
    @Reported(count = 1)
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      try {
        fail();
      } catch (IllegalStateException e) {
        kept = new Item();
      }
    }

    @Share
    void fail() {
      throw new IllegalStateException();
    }
  }

  static final class ClassLoadingAndStaticInitialisersAreShared implements Scenarios.Once {
    static final class Defaults {
      static final Item ITEM = new Item();
    }

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      Defaults.ITEM.use();
    }
  }

  static final class LazyStaticIsNoStaticInitialiser implements Scenarios.Once {
    @Reported(count = 1)
    static Item instance;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      instance = new Item();
    }
  }

  static final class LinkageIsShared implements Scenarios.Once {
    record Point(int x, long y) {}

    Supplier<Item> withoutCaptures;
    int length;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      withoutCaptures = Item::new;
      length = ("at " + new Point(length, 2) + ' ' + length * 0.5).length();
    }
  }

  static final class EntryOfADeadWeakKeyIsDead implements Scenarios.Once {
    final Map<Object, Item> values = new WeakHashMap<>();

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      values.put(new Object(), new Item());
    }
  }

  @Reported(type = void.class, holder = "java.lang.System.props")
  static final class JdkMayNotKeepTheApplicationsObjects implements Scenarios.Once {
    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      System.getProperties().put("item", new Item());
    }
  }

  @Reported(type = void.class, holder = "java.io.DeleteOnExitHook.files")
  static final class JdkMayNotPileUpItsOwnObjects implements Scenarios.Once {
    @Override
    public void run() {
      for (int i = 0; i < 2_000; i++) {
        register(i);
      }
    }

    @Transaction(mode = Mode.CHECK)
    void register(int i) {
      new File("upload" + i).deleteOnExit();
    }
  }
}
