package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Leaks whose shape is not a plain list or map of new objects. */
public final class Shapes {
  static final int REQUESTS = 20_000;

  /** With an argument, it waits for its input to end while other threads keep changing a map. */
  public static void main(String[] args) throws Exception {
    Scenarios.create(Shapes.class);
    Scenarios.serve(0, REQUESTS);
    if (args.length == 0) {
      Checks.last();
    }
    Threads.start(Shapes::churn);
    Checks.saveAs("walked.json");
    System.out.println("walked");
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  static final Map<Integer, Object> churning = new ConcurrentHashMap<>();

  static void churn() {
    Random random = new Random(1);
    while (true) {
      for (int i = 0; i < 1_000; i++) {
        churning.put(random.nextInt(1_000), i % 2 == 0 ? new Object[] {new int[100]} : "text " + i);
      }
      churning.clear();
      LockSupport.parkNanos(1_000_000);
    }
  }

  static final class FewButLarge implements Scenarios.Repeated {
    @Reported(type = byte[].class, count = 20)
    final List<byte[]> generations = new ArrayList<>();

    @Override
    @Transaction
    public void request(int i) {
      if (i % 1_000 == 500) {
        generations.add(new byte[2 << 20]);
      }
    }
  }

  static final class FixedTableOfGrowingLists implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final List<Item>[] shards = newShards();

    @SuppressWarnings("unchecked")
    static List<Item>[] newShards() {
      return Stream.generate(ArrayList::new).limit(64).toArray(List[]::new);
    }

    @Override
    @Transaction
    public void request(int i) {
      shards[i % shards.length].add(new Item());
    }
  }

  static final class Chain implements Scenarios.Repeated {
    record Link(Link previous) {}

    @Reported(type = Link.class, count = REQUESTS)
    Link latest;

    @Override
    @Transaction
    public void request(int i) {
      latest = new Link(latest);
    }
  }

  static final class MapThatCopiesItsNodes implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final Map<Integer, Item> kept = new ConcurrentHashMap<>();

    @Override
    @Transaction
    public void request(int i) {
      kept.put(i * 31_337, new Item());
    }
  }

  static final class ListThatIsCopiedForEachElement implements Scenarios.Repeated {
    @Reported(count = REQUESTS / 10)
    final List<Item> kept = new CopyOnWriteArrayList<>();

    @Override
    @Transaction
    public void request(int i) {
      if (i % 10 == 0) {
        kept.add(new Item());
      }
    }
  }

  static final class Tree implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final Map<Integer, Item> kept = new TreeMap<>();

    @Override
    @Transaction
    public void request(int i) {
      kept.put(i, new Item());
    }
  }

  static final class WorkOutsideEveryTransaction implements Scenarios.Repeated {
    @Reported(count = REQUESTS)
    final List<Item> kept = new ArrayList<>();

    @Override
    public void request(int i) {
      kept.add(new Item());
    }
  }
}
