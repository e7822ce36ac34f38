package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Region;
import io.leakchaser.Transaction;
import io.leakchaser.TransactionId;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Which CHECK transaction owns an object, and when its deadline is. */
public final class Ownership {
  public static void main(String[] args) throws Exception {
    Scenarios.runOnce(Ownership.class);
    Checks.last();
  }

  static final class TransactionOwnsWhatItsCalleesCreate implements Scenarios.Once {
    @Reported(count = 1, transaction = "run")
    Item kept;

    @Override
    public void run() {
      try (Region region = LeakChaser.transaction(new Object())) {
        callee();
      }
    }

    void callee() {
      kept = new Item();
    }
  }

  public static final class TransactionOwnsWhatTheJdkCreates implements Scenarios.Once {
    @Reported(type = Duration.class, count = 1, transaction = "run")
    Duration kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      kept = Duration.ofSeconds(7);
    }
  }

  static final class WhatIsCreatedBeforeOrAfterIsNotOwned implements Scenarios.Once {
    Item before;
    Item after;

    @Override
    public void run() {
      Item item = new Item();
      try (Region region = LeakChaser.transaction(Mode.CHECK)) {
        before = item;
      }
      after = new Item();
    }
  }

  static final class WhatAnotherThreadCreatesIsNotOwned implements Scenarios.Once {
    Item kept;

    @Override
    public void run() throws InterruptedException {
      Thread other = new Thread(() -> kept = new Item());
      try (Region region = LeakChaser.transaction(Mode.CHECK)) {
        LeakChaser.share(() -> startOn(other)).join();
      }
    }

    static Thread startOn(Thread thread) {
      thread.start();
      return thread;
    }
  }

  static final class ResultMayLiveAsLongAsTheIdentifier implements Scenarios.Once {
    final Object query = new Object();
    Item result;

    @Override
    public void run() {
      result = answer(7L, query);
    }

    @Transaction(mode = Mode.CHECK)
    Item answer(long unused, @TransactionId Object identifier) {
      return new Item();
    }
  }

  static final class ResultMayNotOutliveTheIdentifier implements Scenarios.Once {
    @Reported(count = 1, transaction = "answer")
    Item result;

    @Override
    public void run() {
      result = answer(7L, new Object());
    }

    @Transaction(mode = Mode.CHECK)
    Item answer(long unused, @TransactionId Object identifier) {
      return new Item();
    }
  }

  static final class InnerTransactionOwnsThoughTheOuterIdentifierLives implements Scenarios.Once {
    final Object query = new Object();

    @Reported(count = 1, transaction = "inner")
    Item kept;

    @Override
    public void run() {
      try (Region region = LeakChaser.transaction(query)) {
        inner();
      }
    }

    @Transaction(mode = Mode.CHECK)
    void inner() {
      kept = new Item();
    }
  }

  static final class OuterTransactionDoesNotOwnWhatTheInnerCreates implements Scenarios.Once {
    final Object query = new Object();
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      inner();
    }

    void inner() {
      try (Region region = LeakChaser.transaction(query)) {
        kept = new Item();
      }
    }
  }

  static final class OuterTransactionOwnsAgainAfterTheInner implements Scenarios.Once {
    @Reported(count = 1, transaction = "run")
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      inner();
      kept = new Item();
    }

    @Transaction(mode = Mode.CHECK)
    void inner() {}
  }

  public static final class RecursionKeepsTheTransactionOpen implements Scenarios.Once {
    @Reported(count = 1, transaction = "descend")
    Item kept;

    @Override
    public void run() {
      descend(100);
      descend(100);
    }

    @Transaction(mode = Mode.CHECK)
    void descend(int depth) {
      if (depth > 0) {
        descend(depth - 1);
        kept = new Item();
      }
    }
  }

  static final class ExceptionEndsTheTransaction implements Scenarios.Once {
    @Reported(count = 1, transaction = "fail")
    final Item[] kept = new Item[2];

    @Override
    public void run() {
      try {
        fail();
      } catch (IllegalStateException e) {
        kept[1] = new Item();
      }
    }

    @Transaction(mode = Mode.CHECK)
    void fail() {
      kept[0] = new Item();
      throw new IllegalStateException();
    }
  }

  static final class ClosingTwiceLeavesTheOuterTransactionOpen implements Scenarios.Once {
    @Reported(count = 1, transaction = "run")
    Item kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      closeTwice();
      kept = new Item();
    }

    void closeTwice() {
      Region region = LeakChaser.transaction(Mode.CHECK);
      region.close();
      region.close();
    }
  }

  public static final class EachOfManyThreadsHasItsOwnTransactions implements Scenarios.Once {
    @Reported(count = 16, transaction = "serve")
    final Item[] kept = new Item[16];

    @Override
    public void run() throws InterruptedException {
      List<Thread> threads =
          IntStream.range(0, 16).mapToObj(t -> Threads.start(() -> work(t))).toList();
      for (Thread thread : threads) {
        thread.join();
      }
    }

    void work(int thread) {
      for (int i = 0; i < 500; i++) {
        serve(thread);
      }
    }

    @Transaction(mode = Mode.CHECK)
    void serve(int thread) {
      kept[thread] = new Item();
      Threads.giveWay();
    }
  }
}
