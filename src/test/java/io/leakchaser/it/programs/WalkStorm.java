package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Unloads classes, clears references and ends threads while the heap is walked without a rest. Each
 * round works from one of a few seeds, and must give that seed's result every time.
 */
public final class WalkStorm {
  private static final int SEEDS = 8;

  static final Map<Object, long[]> weak = new WeakHashMap<>();
  static final List<Reference<long[]>> references = new ArrayList<>();
  static final ThreadLocal<long[]> local = new ThreadLocal<>();
  static volatile Object garbage;

  public static void main(String[] args) throws Exception {
    AtomicInteger checks = new AtomicInteger();
    Threads.start(
        () -> {
          while (LeakChaser.isActive()) {
            LeakChaser.check();
            checks.incrementAndGet();
          }
        });
    long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000;
    List<Long> results = new ArrayList<>();
    for (int round = 0;
        round < SEEDS || System.nanoTime() < end || (LeakChaser.isActive() && checks.get() < 3);
        round++) {
      long result = round(new Random(round % SEEDS));
      if (round < SEEDS) {
        results.add(result);
      } else if (results.get(round % SEEDS) != result) {
        System.out.println("another result in round " + round);
      }
    }
    System.out.println(results);
    System.err.println(checks + " checks");
    Runtime.getRuntime().halt(0);
  }

  private static long round(Random random) throws Exception {
    long sum = 0;
    references.clear();
    for (int i = 0; i < 2_000; i++) {
      long[] value = {random.nextLong(), 0};
      value[1] = ~value[0];
      weak.put(new Object(), value);
      references.add(i % 8 == 0 ? new SoftReference<>(value) : new WeakReference<>(value));
      garbage = new byte[random.nextInt(4_000)];
      sum += value[0];
    }
    for (Reference<long[]> reference : references) {
      long[] value = reference.get();
      sum += value == null || value[1] == ~value[0] ? 0 : 1;
    }
    for (int i = 0; i < 4; i++) {
      Consumer<Object> plugin = Plugins.load();
      long[] value = {random.nextLong()};
      Threads.start(
              () -> {
                local.set(value);
                plugin.accept(value);
              })
          .join();
      sum += value[0] + plugin.getClass().getName().hashCode();
    }
    if (random.nextInt(4) == 0) {
      System.gc();
    }
    return sum;
  }
}
