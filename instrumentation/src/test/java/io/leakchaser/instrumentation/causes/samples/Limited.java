package io.leakchaser.instrumentation.causes.samples;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/** Containers with a bound in their code, and others that only look as if they had one. */
@SuppressWarnings("all")
public final class Limited {
  private Limited() {}

  @Expect(bound = "ENTRIES 60000 SEEN", boundInCode = "ENTRIES 60000 ON_EVERY_ADD")
  public static class Trimmed implements IntConsumer {
    private final Deque<Integer> held = new ArrayDeque<>();
    int limit = 60_000;

    private boolean isFull() {
      return held.size() > limit;
    }

    private void trim() {
      while (isFull()) {
        held.removeFirst();
      }
    }

    public void accept(int i) {
      held.addLast(i);
      trim();
    }
  }

  @Expect(cause = "removal-not-run", boundInCode = "none")
  public static class Unlimited extends Trimmed {
    {
      limit = Integer.MAX_VALUE;
    }
  }

  @Expect(bound = "ENTRIES 50000 SEEN", boundInCode = "ENTRIES 50000 ON_EVERY_ADD")
  public static class Refusing implements IntConsumer {
    private final List<Integer> held = new ArrayList<>();

    public void accept(int i) {
      if (held.size() < 50_000) {
        held.add(i);
      }
    }
  }

  @Expect(bound = "WEIGHT 8000000 SEEN")
  public static class Weighed implements IntConsumer {
    private final Map<Integer, byte[]> held = new HashMap<>();
    private final AtomicLong bytes = new AtomicLong();
    static long most = 8_000_000;

    public void accept(int i) {
      byte[] value = new byte[10];
      held.put(i, value);
      if (bytes.addAndGet(value.length) > most) {
        held.clear();
        bytes.set(0);
      }
    }
  }

  @Expect(bound = "ENTRIES 70000 SEEN", boundInCode = "ENTRIES 70000 ON_EVERY_ADD", via = "m")
  public static class Eldest implements IntConsumer {
    private final Map<Integer, Integer> held = Collections.synchronizedMap(recent(70_000));

    static Map<Integer, Integer> recent(int most) {
      return new LinkedHashMap<>() {
        protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
          return size() > most;
        }
      };
    }

    public void accept(int i) {
      held.put(i, i);
    }
  }

  @Expect(cause = "no-removal", boundInCode = "none")
  public static class NeverEldest implements IntConsumer {
    private final Map<Integer, Integer> held =
        new LinkedHashMap<>() {
          protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
            return false;
          }
        };

    public void accept(int i) {
      held.put(i, i);
    }
  }

  record Token(long madeAt) {
    boolean isOlderThan(long nanos) {
      return System.nanoTime() - madeAt > nanos;
    }
  }

  @Expect(bound = "AGE 1800000 SEEN", boundInCode = "AGE 1800000 NONE")
  public static class Swept implements IntConsumer {
    private final Map<Integer, Token> held = new HashMap<>();
    long minutes = 30;
    boolean sweeps = true;

    void sweep() {
      for (Iterator<Token> tokens = held.values().iterator(); tokens.hasNext(); ) {
        if (minutes > 0 && tokens.next().isOlderThan(TimeUnit.MINUTES.toNanos(minutes))) {
          tokens.remove();
        }
      }
    }

    public void accept(int i) {
      held.put(i, new Token(System.nanoTime()));
      if (sweeps && i % 100 == 0) {
        sweep();
      }
    }
  }

  @Expect(cause = "removal-not-run", boundInCode = "AGE 1800000 NONE")
  public static class Unswept extends Swept {
    {
      sweeps = false;
    }
  }

  @Expect(boundInCode = "none")
  public static class NeverExpires extends Swept {
    {
      minutes = Long.MAX_VALUE;
    }
  }

  @Expect(bound = "AGE 7200000 SEEN")
  public static class Gathered implements IntConsumer {
    private final Map<Integer, Instant> held = new HashMap<>();
    private final Duration life = Duration.ofHours(2);

    public void accept(int i) {
      held.put(i, Instant.now());
      if (i % 100 == 0) {
        Instant now = Instant.now();
        held.entrySet().stream()
            .filter(entry -> entry.getValue().plus(life).isBefore(now))
            .map(Map.Entry::getKey)
            .toList()
            .forEach(held::remove);
      }
    }
  }

  /** An entry that nobody asks for again never expires. */
  @Expect(boundInCode = "none")
  public static class ExpiresWhenAsked implements IntConsumer {
    private final Map<Integer, Token> held = new HashMap<>();

    public void accept(int i) {
      held.put(i, new Token(System.nanoTime()));
      if (held.get(i).isOlderThan(3_600_000_000_000L)) {
        held.remove(i);
      }
    }
  }

  @Expect(boundInCode = "none")
  public static class Timers implements IntConsumer {
    private final Queue<Long> held = new PriorityQueue<>();

    public void accept(int i) {
      held.add(System.currentTimeMillis() + 3_600_000);
      if (held.peek() <= System.currentTimeMillis()) {
        held.poll();
      }
    }
  }

  @Expect(boundInCode = "none")
  public static class OtherSizes implements IntConsumer {
    private final List<Integer> held = new ArrayList<>();
    private final List<Integer> other = new ArrayList<>();

    public void accept(int i) {
      held.add(i);
      if (other.size() > 50_000 || held.size() == 0 || held.size() < other.size()) {
        held.clear();
      }
      for (int index = 0; index < held.size(); index += 1000) {
        if (held.get(index) < 0) {
          held.remove(index);
        }
      }
    }
  }

  @Expect(boundInCode = "none")
  public static class LimitGrows implements IntConsumer {
    private final List<Integer> held = new ArrayList<>();
    int threshold = 50_000;

    public void accept(int i) {
      held.add(i);
      if (held.size() > threshold) {
        held.removeIf(each -> each < 0);
        threshold *= 2;
      }
    }
  }

  /** The limit is on calls under way, and their entries stay. */
  @Expect(cause = "no-removal", boundInCode = "none")
  public static class OpenCalls implements IntConsumer {
    private final List<Integer> held = new ArrayList<>();
    int open;

    public void accept(int i) {
      if (open < 50_000) {
        open++;
        held.add(i);
        open--;
      }
    }
  }

  @Expect(boundInCode = "ENTRIES 50000 NONE")
  public static class SkippedOnThrow implements IntConsumer {
    private final Deque<Integer> held = new ArrayDeque<>();

    void record(int i) {
      held.add(i);
      Leaking.charge(i);
      if (held.size() > 50_000) {
        held.removeFirst();
      }
    }

    public void accept(int i) {
      try {
        record(i);
      } catch (IllegalStateException declined) {
        // The customer is told.
      }
    }
  }

  /** It takes out fewer than it adds, and is long past its limit. */
  @Expect(boundInCode = "none")
  public static class Passed implements IntConsumer {
    private final Deque<Integer> held = new ArrayDeque<>();

    public void accept(int i) {
      held.addAll(List.of(i, i));
      if (held.size() > 10) {
        held.removeFirst();
      }
    }
  }
}
