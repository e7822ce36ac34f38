package io.leakchaser.tracker.run;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Warnings that hold for the rest of the run, each kept and announced once. */
public final class Warnings {
  private static final int MOST_FOR_ONE_CODE = 10;

  private final Set<String> messages = ConcurrentHashMap.newKeySet();
  private final Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();
  private final Queue<Warning> all = new ConcurrentLinkedQueue<>();
  private final Queue<Warning> unannounced = new ConcurrentLinkedQueue<>();

  public void add(String code, String message) {
    counts.putIfAbsent(code, new AtomicInteger());
    AtomicInteger count = Objects.requireNonNull(counts.get(code));
    if (count.get() < MOST_FOR_ONE_CODE && messages.add(message)) {
      count.incrementAndGet();
      Warning warning = new Warning(code, message);
      all.add(warning);
      unannounced.add(warning);
    }
  }

  public List<Warning> all() {
    return List.copyOf(all);
  }

  public @Nullable Warning nextToAnnounce() {
    return unannounced.poll();
  }
}
