package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Region;
import io.leakchaser.Transaction;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Transactions on virtual threads that share their carriers. It needs JDK 21 or later. */
public final class VirtualThreads {
  static final int THREADS = 1_000;

  public static void main(String[] args) throws Exception {
    Scenarios.runOnce(VirtualThreads.class);
    Checks.last();
  }

  static void onVirtualThreads(IntConsumer work) throws Exception {
    ExecutorService executor =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    IntStream.range(0, THREADS).forEach(i -> executor.execute(() -> work.accept(i)));
    executor.shutdown();
    if (!executor.awaitTermination(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("The virtual threads did not end");
    }
  }

  static final class TransactionFollowsItsThreadAndNotTheCarrier implements Scenarios.Once {
    @Reported(count = THREADS / 2, transaction = "serve")
    final Item[] kept = new Item[THREADS];

    @Override
    public void run() throws Exception {
      onVirtualThreads(
          i -> {
            if (i % 2 == 0) {
              serve(i);
            } else {
              kept[i] = new Item();
            }
          });
    }

    @Transaction(mode = Mode.CHECK)
    void serve(int i) {
      Threads.giveWay();
      kept[i] = new Item();
    }
  }

  static final class ShareSurvivesUnmounting implements Scenarios.Once {
    final Item[] kept = new Item[THREADS];

    @Override
    public void run() throws Exception {
      onVirtualThreads(this::serve);
    }

    @Transaction(mode = Mode.CHECK)
    void serve(int i) {
      try (Region shared = LeakChaser.share()) {
        Threads.giveWay();
        kept[i] = new Item();
      }
    }
  }
}
