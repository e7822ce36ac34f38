package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Leaks of threads, thread-locals, class loaders and classes. */
public final class ThreadsAndClasses {
  private static final int REQUESTS = 300;

  public static void main(String[] args) throws Exception {
    Scenarios.create(ThreadsAndClasses.class);
    Scenarios.serve(0, REQUESTS);
    Checks.last();
  }

  @Reported(type = void.class, holder = "java.lang.Thread")
  static final class ThreadsThatPileUpAreALeak implements Scenarios.Repeated {
    @Override
    @Transaction
    public void request(int i) {
      new Thread(Threads::waitForEver).start();
    }
  }

  @Reported(type = void.class, holder = "java.lang.Thread")
  static final class ThreadsFromAnotherMethodAreAnotherLeak implements Scenarios.Repeated {
    @Override
    @Transaction
    public void request(int i) {
      new Thread(Threads::waitForEver).start();
    }
  }

  static final class ThreadsThatEndAreNoLeak implements Scenarios.Repeated {
    @Override
    @Transaction
    public void request(int i) throws InterruptedException {
      Threads.start(() -> new Item().use()).join();
    }
  }

  @Reported(type = void.class, holder = "java.lang.ClassLoader.classes")
  static final class ClassesThatPileUpInOneLoaderAreALeak implements Scenarios.Repeated {
    final Plugins.Generator loader = new Plugins.Generator();

    @Override
    @Transaction
    public void request(int i) throws IOException {
      loader.generate(i);
    }
  }

  static final class ClassesInDroppedLoadersAreNoLeak implements Scenarios.Repeated {
    @Override
    @Transaction
    public void request(int i) throws IOException {
      new Plugins.Generator().generate(i);
    }
  }

  static final class LoadersThatPileUpAreHeldByAField implements Scenarios.Repeated {
    @Reported(type = void.class)
    final List<Object> plugins = new ArrayList<>();

    @Override
    @Transaction
    public void request(int i) throws Exception {
      plugins.add(Plugins.load());
    }
  }

  static final class ListInAThreadLocalIsNamedByItsKey implements Scenarios.Repeated {
    @Reported static final ThreadLocal<List<Item>> seen = ThreadLocal.withInitial(ArrayList::new);

    @Override
    @Transaction
    public void request(int i) {
      seen.get().add(new Item());
    }
  }
}
