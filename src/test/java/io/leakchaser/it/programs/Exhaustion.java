package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Region;
import io.leakchaser.Share;
import io.leakchaser.Transaction;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Uses up the stack, the heap or threads inside transactions, then leaks exactly one object. */
public final class Exhaustion {
  public static final String HOLDER = Exhaustion.class.getName() + ".leaked";

  static Item leaked;
  static Item madeOutside;
  static Object[] ballast;
  static volatile Object sink;

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println(thread + " " + e));
    // Loaded now, since the JVM cannot show an agent a class that loads with no stack left.
    sink = new Item();
    LeakChaser.share().close();
    sink = Mode.CHECK;
    int times = Integer.parseInt(args[1]);
    switch (args[0]) {
      case "stack" -> System.out.println(overflow(times));
      case "heap" -> System.out.println(runOutOfMemory(times));
      case "threads" -> System.out.println(serveOnVirtualThreads(times));
      case "heap-at-exit" -> exitWithAFullHeap();
      default -> throw new IllegalArgumentException(args[0]);
    }
    sink = null;
    // It would be a finding if a transaction had been left open.
    madeOutside = new Item();
    leak();
  }

  @Transaction(mode = Mode.CHECK)
  static void leak() {
    leaked = new Item();
  }

  private static int overflow(int times) {
    int caught = 0;
    for (int i = 0; i < times; i++) {
      try {
        descend(i % 17);
      } catch (StackOverflowError e) {
        caught++;
      }
    }
    return caught;
  }

  /** Each offset puts the edge of the stack in another place of the hooks. */
  private static void descend(int offset) {
    if (offset > 0) {
      descend(offset - 1);
    } else {
      workOnTheWayBack();
      recurse();
    }
  }

  @Transaction(mode = Mode.CHECK)
  @SuppressWarnings("InfiniteRecursion")
  private static void recurse() {
    sink = new Item();
    recurse();
  }

  /** Opens outermost regions with no stack to spare, then with a little more, until they fit. */
  @SuppressWarnings("InfiniteRecursion")
  private static int workOnTheWayBack() {
    int height;
    try {
      height = workOnTheWayBack();
    } catch (StackOverflowError e) {
      height = 0;
    }
    try {
      if (height < 500) {
        work();
      }
    } catch (StackOverflowError e) {
      // The next frame up has more room.
    }
    return height + 1;
  }

  @Transaction(mode = Mode.CHECK)
  private static void work() {
    sink = new int[300];
    shared();
    try (Region inner = LeakChaser.transaction(Mode.CHECK)) {
      LeakChaser.assertDies(new Item());
    }
  }

  @Share
  private static void shared() {
    sink = new Item();
  }

  private static int runOutOfMemory(int times) {
    int caught = 0;
    for (int i = 0; i < times; i++) {
      try {
        fillInATransaction();
      } catch (OutOfMemoryError e) {
        ballast = null;
        caught++;
      }
    }
    return caught;
  }

  @Transaction(mode = Mode.CHECK)
  private static void fillInATransaction() {
    fillToTheBrim();
    while (true) {
      ballast = new Object[] {ballast};
      work();
    }
  }

  private static void exitWithAFullHeap() {
    Runtime runtime = Runtime.getRuntime();
    // Without the agent, starting a hook takes so little that this much is enough.
    sink = new byte[1 << 16];
    runtime.addShutdownHook(new Thread(() -> runtime.halt(Obedient.EXIT_CODE)));
    fillToTheBrim();
    sink = null;
    runtime.exit(1);
  }

  private static void fillToTheBrim() {
    for (int size = 1 << 18; size > 0; size /= 8) {
      try {
        while (true) {
          Object[] more = new Object[size];
          more[0] = ballast;
          ballast = more;
        }
      } catch (OutOfMemoryError e) {
        // Smaller pieces may still fit.
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The sum shows whether every task ran.
  private static long serveOnVirtualThreads(int threads) throws Exception {
    ExecutorService executor =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    CountDownLatch allInside = new CountDownLatch(threads);
    LongAdder sum = new LongAdder();
    for (int i = 0; i < threads; i++) {
      int number = i;
      executor.submit(() -> serve(number, allInside, sum));
    }
    executor.shutdown();
    return executor.awaitTermination(3, TimeUnit.MINUTES) ? sum.sum() : -1;
  }

  @Transaction
  private static Object serve(int number, CountDownLatch allInside, LongAdder sum)
      throws InterruptedException {
    String text = Integer.toString(number);
    allInside.countDown();
    allInside.await();
    sum.add(Integer.parseInt(text));
    return text;
  }
}
