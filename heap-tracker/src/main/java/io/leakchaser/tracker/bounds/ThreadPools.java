package io.leakchaser.tracker.bounds;

import io.leakchaser.tracker.graph.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the pool that a thread works for, if that limits its threads. */
public final class ThreadPools {
  /** The fields that lead from a thread to its task, and from that to its outer object. */
  private static final List<String> TOWARDS_THE_POOL =
      List.of("holder", "task", "target", "wrappedRunnable", "this$0", "pool");

  /** The fields in which the JDK's, Tomcat's and Jetty's pools keep their most threads. */
  private static final List<String> LIMITS = List.of("maximumPoolSize", "_maxThreads");

  private static final int MOST_STEPS = 4;

  private ThreadPools() {}

  /** {@link Fields#NOTHING} if there is none. */
  public static Fields boundedPoolOf(Fields thread) {
    return search(thread, MOST_STEPS);
  }

  private static Fields search(Fields object, int steps) {
    if (object.type() == null || limitOf(object) != 0) {
      return object;
    }
    for (int i = 0; steps > 0 && i < TOWARDS_THE_POOL.size(); i++) {
      Fields pool = search(object.at(TOWARDS_THE_POOL.get(i)), steps - 1);
      if (pool.type() != null) {
        return pool;
      }
    }
    return Fields.NOTHING;
  }

  /** Zero if the object is no bounded pool. */
  private static long limitOf(Fields pool) {
    if (pool.isA("java.util.concurrent.ForkJoinPool")) {
      return Bound.NO_LIMIT;
    }
    // A scheduler states no maximum, but never has more than its core threads.
    if (pool.isA("java.util.concurrent.ScheduledThreadPoolExecutor")) {
      return Math.max(1, pool.number("corePoolSize"));
    }
    for (String name : LIMITS) {
      long limit = pool.number(name);
      if (limit > 0 && limit < Integer.MAX_VALUE) {
        return limit;
      }
    }
    return 0;
  }

  /** The bound on some threads of one kind, if nearly all of them work for bounded pools. */
  public static @Nullable Bound boundOf(List<Fields> threads) {
    Map<Long, Long> limits = new HashMap<>();
    int pooled = 0;
    for (Fields thread : threads) {
      Fields pool = boundedPoolOf(thread);
      if (pool.type() != null) {
        pooled++;
        limits.put(pool.identity(), limitOf(pool));
      }
    }
    long limit =
        limits.containsValue(Bound.NO_LIMIT)
            ? Bound.NO_LIMIT
            : limits.values().stream().mapToLong(Long::longValue).sum();
    return 2 * pooled > threads.size() ? new Bound(Bound.Kind.THREAD_POOL, limit) : null;
  }
}
