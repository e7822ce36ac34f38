package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One bug is one finding, and the largest comes first. */
public final class Grouping {
  public static void main(String[] args) throws Exception {
    Scenarios.create(Grouping.class);
    Scenarios.serve(0, 4_000);
    Checks.last();
  }

  static final class HoldersInOneObjectMerge implements Scenarios.Repeated {
    @Reported final List<Item> requests = new ArrayList<>();
    @Reported final List<Item> replies = new ArrayList<>();

    @Override
    @Transaction
    public void request(int i) {
      requests.add(new Item());
      replies.add(new Item());
    }
  }

  static final class HoldersOfTheSameObjectsMerge implements Scenarios.Repeated {
    static final class Index {
      @Reported final Set<Item> items = new HashSet<>();
    }

    static final class Journal {
      @Reported final Set<Item> items = new HashSet<>();
    }

    final Index index = new Index();
    final Journal journal = new Journal();

    @Override
    @Transaction
    public void request(int i) {
      Item item = new Item();
      index.items.add(item);
      journal.items.add(item);
    }
  }

  public static final class PartsOfALeakedObjectAreNoFindings implements Scenarios.Repeated {
    record Upload(String name, ByteBuffer content) {}

    @Reported(type = Upload.class, count = 1_000)
    final List<Upload> kept = new ArrayList<>();

    @Override
    @Transaction
    public void request(int i) {
      if (i % 4 == 0) {
        kept.add(new Upload("upload " + i, ByteBuffer.allocate(10_000)));
      }
    }
  }

  public static final class OneSiteWithItsOwnHolderStandsApart implements Scenarios.Repeated {
    @Reported(count = 4_000)
    final List<Item> kept = new ArrayList<>();

    @Override
    @Transaction
    public void request(int i) {
      kept.add(new Item());
    }
  }
}
