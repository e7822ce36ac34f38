package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Transaction;
import java.util.ArrayList;
import java.util.List;

/** Two checks, 3,000 requests apart, of objects that are used in different ways or not at all. */
public final class Staleness {
  public static void main(String[] args) throws Exception {
    Scenarios.create(Staleness.class);
    Scenarios.serve(0, 3_000);
    LeakChaser.check();
    Scenarios.serve(3_000, 6_000);
    Checks.last();
  }

  public static final class Untouched implements Scenarios.Repeated {
    final List<Item> kept = new ArrayList<>();

    @Override
    @Transaction
    public void request(int i) {
      Item item = new Item();
      item.use();
      kept.add(item);
    }
  }

  public static final class UntouchedButBounded implements Scenarios.Repeated {
    final Item[] kept = new Item[200];

    @Override
    @Transaction
    public void request(int i) {
      if (i < kept.length) {
        kept[i] = new Item();
      }
    }
  }

  public static final class CalledListeners implements Scenarios.Repeated {
    final List<Item> kept = new ArrayList<>();

    @Override
    @Transaction
    public void request(int i) {
      if (i % 5 == 4) {
        kept.add(new Item());
        kept.forEach(Item::use);
      }
    }
  }

  public static final class CalledLambdas implements Scenarios.Repeated {
    final List<Runnable> kept = new ArrayList<>();
    long total;

    @Override
    @Transaction
    public void request(int i) {
      if (i % 5 == 4) {
        kept.add(() -> total += i);
        kept.forEach(Runnable::run);
      }
    }
  }

  public static final class ReadFields implements Scenarios.Repeated {
    final List<Item> kept = new ArrayList<>();
    long total;

    @Override
    @Transaction
    public void request(int i) {
      if (i % 5 == 4) {
        kept.add(new Item());
        for (Item item : kept) {
          total += item.uses;
        }
      }
    }
  }

  public static final class ReadArrays implements Scenarios.Repeated {
    final List<int[]> kept = new ArrayList<>();
    long total;

    @Override
    @Transaction
    public void request(int i) {
      if (i % 5 == 4) {
        kept.add(new int[4]);
        for (int[] array : kept) {
          total += array[0];
        }
      }
    }
  }
}
