package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Region;
import io.leakchaser.Transaction;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** What INFER must tell apart: leaks, and what levels off or turns over. */
public final class Growth {
  public static final int REQUESTS = 20_000;

  public static void main(String[] args) throws Exception {
    Scenarios.create(Growth.class);
    Scenarios.serve(0, REQUESTS);
    Checks.last();
  }

  static final class ObjectsThatPileUpAreALeak implements Scenarios.Repeated {
    @Reported(count = REQUESTS, transaction = "request")
    final Set<Item> kept = new HashSet<>();

    @Override
    @Transaction
    public void request(int i) {
      kept.add(new Item());
    }
  }

  static final class SharedObjectsMayPileUp implements Scenarios.Repeated {
    final Set<Item> kept = new HashSet<>();

    @Override
    @Transaction
    public void request(int i) {
      try (Region shared = LeakChaser.share()) {
        kept.add(new Item());
      }
    }
  }

  static final class LazyInitialisationLevelsOff implements Scenarios.Repeated {
    @Noted final Map<Integer, Item> routes = new HashMap<>();
    final Random random = new Random(1);

    @Override
    @Transaction
    public void request(int i) {
      routes.computeIfAbsent(random.nextInt(300), route -> new Item()).use();
    }
  }

  static final class RingBufferTurnsOver implements Scenarios.Repeated {
    @Noted final Item[] ring = new Item[2_048];

    @Override
    @Transaction
    public void request(int i) {
      ring[i % ring.length] = new Item();
    }
  }

  static final class CacheWithRandomEvictionTurnsOver implements Scenarios.Repeated {
    @Noted final Item[] cache = new Item[2_000];
    final Random random = new Random(2);

    @Override
    @Transaction
    public void request(int i) {
      cache[random.nextInt(cache.length)] = new Item();
    }
  }

  static final class PoolTurnsOver implements Scenarios.Repeated {
    final Deque<Item> idle = new ArrayDeque<>(Stream.generate(Item::new).limit(10).toList());

    @Override
    @Transaction
    public void request(int i) {
      Item borrowed = idle.removeFirst();
      idle.addLast(i % 97 == 0 ? new Item() : borrowed);
    }
  }

  static final class SoftlyHeldObjectsAreNoLeak implements Scenarios.Repeated {
    final SoftReference<List<Item>> cache = new SoftReference<>(new ArrayList<>());

    @Override
    @Transaction
    public void request(int i) {
      Optional.ofNullable(cache.get()).ifPresent(items -> items.add(new Item()));
    }
  }

  static final class WeakMapWithDeadKeysIsNoLeak implements Scenarios.Repeated {
    final Map<Object, Item> values = new WeakHashMap<>();

    @Override
    @Transaction
    public void request(int i) {
      values.put(new Object(), new Item());
    }
  }

  static final class LeakOnOnePathIn200IsFound implements Scenarios.Repeated {
    @Reported final Set<Item> open = new HashSet<>();

    @Override
    @Transaction
    public void request(int i) {
      Item item = new Item();
      open.add(item);
      if (i % 200 != 199) {
        open.remove(item);
      }
    }
  }

  static final class LeakAmongACachesHealthyEntriesIsFound implements Scenarios.Repeated {
    @Reported(type = void.class)
    final Map<Integer, Item> cache = new HashMap<>();

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
      if (i % 10 != 0) {
        cache.remove(i - 2_000);
      }
    }
  }

  static final class ArrayThatKeepsGrowingIsALeak implements Scenarios.Repeated {
    @Reported(type = void.class)
    final List<Item> repeats = new ArrayList<>();

    final Item only = new Item();

    @Override
    @Transaction
    public void request(int i) {
      repeats.add(only);
    }
  }

  static final class TextThatKeepsGrowingIsALeak implements Scenarios.Repeated {
    @Reported(type = void.class)
    final StringBuilder log = new StringBuilder();

    @Override
    @Transaction
    public void request(int i) {
      log.append("served ").append(i);
    }
  }

  static final class ArrayThatStoppedGrowingIsNoLeak implements Scenarios.Repeated {
    final List<Item> batch = new ArrayList<>();
    final Item only = new Item();

    @Override
    @Transaction
    public void request(int i) {
      batch.add(only);
      if (batch.size() == 1_500) {
        batch.clear();
      }
    }
  }

  static final class LeakOnAnExecutorIsFound implements Scenarios.Repeated {
    @Reported final Set<Item> kept = new HashSet<>();
    final ExecutorService executor = Executors.newSingleThreadExecutor();

    @Override
    @Transaction
    public void request(int i) throws Exception {
      executor.submit(() -> kept.add(new Item())).get();
    }
  }

  static final class TurnoverOnAnExecutorIsNoLeak implements Scenarios.Repeated {
    final Item[] ring = new Item[500];
    final ExecutorService executor = Executors.newSingleThreadExecutor();

    @Override
    @Transaction
    public void request(int i) throws Exception {
      executor.submit(() -> ring[i % ring.length] = new Item()).get();
    }
  }
}
