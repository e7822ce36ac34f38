package io.leakchaser.it.programs;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import io.leakchaser.Transaction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.commons.collections4.map.LRUMap;
import org.ehcache.UserManagedCache;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.config.builders.UserManagedCacheBuilder;
import org.springframework.util.ConcurrentLruCache;

/** Containers that get a new entry with each request, and are far from their bounds. */
public final class FillingContainers {
  static final int REQUESTS = 10_000;
  static final int BOUND = 50_000;
  static final String STATED = "of at most 50,000";

  public static void main(String[] args) throws Exception {
    Scenarios.create(FillingContainers.class);
    Scenarios.serve(0, REQUESTS);
    Checks.last();
  }

  static final class CaffeineWithAMaximum implements Scenarios.Repeated {
    @Noted(STATED)
    final Map<Integer, Item> cache =
        Caffeine.newBuilder()
            .maximumSize(BOUND)
            .executor(Runnable::run)
            .<Integer, Item>build()
            .asMap();

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class CaffeineWithAnExpiry implements Scenarios.Repeated {
    @Noted("expire")
    final Map<Integer, Item> cache =
        Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofHours(1))
            .executor(Runnable::run)
            .<Integer, Item>build()
            .asMap();

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class CaffeineWithTheLargestWeightIsALeak implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final Map<Integer, Item> cache =
        Caffeine.newBuilder()
            .maximumWeight(Long.MAX_VALUE)
            .weigher((Integer key, Item item) -> 1)
            .executor(Runnable::run)
            .build()
            .asMap();

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class CaffeineWithAnExpiryAndTheLargestSize implements Scenarios.Repeated {
    @Noted("expire")
    final Map<Integer, Item> cache =
        Caffeine.newBuilder()
            .maximumSize(Long.MAX_VALUE)
            .expireAfterWrite(Duration.ofHours(1))
            .executor(Runnable::run)
            .<Integer, Item>build()
            .asMap();

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class HomeMadeCache implements Scenarios.Repeated {
    @Noted(STATED)
    final Deque<Item> recent = new ArrayDeque<>();

    @Override
    @Transaction
    public void request(int i) {
      recent.add(new Item());
      if (recent.size() > BOUND) {
        recent.removeFirst();
      }
    }
  }

  static final class HomeMadeCacheInEachOfManyObjects implements Scenarios.Repeated {
    static final class History {
      final Deque<Item> recent = new ArrayDeque<>();

      void add(Item item) {
        recent.add(item);
        if (recent.size() > 1_000) {
          recent.removeFirst();
        }
      }
    }

    final History[] histories = Stream.generate(History::new).limit(20).toArray(History[]::new);

    @Override
    @Transaction
    public void request(int i) {
      histories[i % histories.length].add(new Item());
    }
  }

  static final class GuavaWithAMaximum implements Scenarios.Repeated {
    @Noted(STATED)
    final Map<Integer, Item> cache =
        CacheBuilder.newBuilder().maximumSize(BOUND).<Integer, Item>build().asMap();

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class GuavaWithNoBoundIsALeak implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final Map<Integer, Item> cache = CacheBuilder.newBuilder().<Integer, Item>build().asMap();

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class EhcacheOnTheHeap implements Scenarios.Repeated {
    final UserManagedCache<Integer, Item> cache =
        UserManagedCacheBuilder.newUserManagedCacheBuilder(Integer.class, Item.class)
            .withResourcePools(ResourcePoolsBuilder.heap(BOUND))
            .build(true);

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class SpringsLruCache implements Scenarios.Repeated {
    final ConcurrentLruCache<Integer, Item> cache =
        new ConcurrentLruCache<>(BOUND, key -> new Item());

    @Override
    @Transaction
    public void request(int i) {
      cache.get(i).use();
    }
  }

  static final class CommonsLruMap implements Scenarios.Repeated {
    @Noted(STATED)
    final Map<Integer, Item> cache = new LRUMap<>(BOUND);

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class LinkedHashMapThatEvicts implements Scenarios.Repeated {
    @Noted(STATED)
    final Map<Integer, Item> cache =
        new LinkedHashMap<>() {
          @Override
          protected boolean removeEldestEntry(Map.Entry<Integer, Item> eldest) {
            return size() > BOUND;
          }
        };

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class LinkedHashMapThatDoesNotEvictIsALeak implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final Map<Integer, Item> cache = new LinkedHashMap<>() {};

    @Override
    @Transaction
    public void request(int i) {
      cache.put(i, new Item());
    }
  }

  static final class ArrayQueue implements Scenarios.Repeated {
    @Noted(STATED)
    final Queue<Item> queue = new ArrayBlockingQueue<>(BOUND);

    @Override
    @Transaction
    public void request(int i) {
      queue.add(new Item());
    }
  }

  static final class LinkedQueueWithACapacity implements Scenarios.Repeated {
    @Noted(STATED)
    final Queue<Item> queue = new LinkedBlockingQueue<>(BOUND);

    @Override
    @Transaction
    public void request(int i) {
      queue.add(new Item());
    }
  }

  static final class LinkedQueueWithNoCapacityIsALeak implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final Queue<Item> queue = new LinkedBlockingQueue<>();

    @Override
    @Transaction
    public void request(int i) {
      queue.add(new Item());
    }
  }

  static final class BoundThatCouldNotFitIsALeak implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final Queue<Item> queue = new LinkedBlockingQueue<>(2_000_000_000);

    @Override
    @Transaction
    public void request(int i) {
      queue.add(new Item());
    }
  }

  static final class ListInsideABoundedCacheIsALeak implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final Map<Integer, List<Item>> cache = new LRUMap<>(BOUND);

    @Override
    @Transaction
    public void request(int i) {
      cache.computeIfAbsent(i % 4, key -> new ArrayList<>()).add(new Item());
    }
  }
}
