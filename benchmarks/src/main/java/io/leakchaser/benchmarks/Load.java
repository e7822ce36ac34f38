package io.leakchaser.benchmarks;

import io.leakchaser.LeakChaser;
import io.leakchaser.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** The ways in which an application could swell the agent's heap. Each of them leaks. */
enum Load {
  /** Each keeps one object, so that no two records share their transaction. */
  TRANSACTIONS(2_000_000) {
    @Override
    void run(int step) {
      keepOne();
    }
  },
  /** A hundred in each class, half of them for arrays that grow, and each class a transaction. */
  SITES(2_000) {
    @Override
    void run(int step) {
      IntFunction<?> code = Generated.define(step, 100);
      KEPT.add(code);
      KEPT.add(code.apply(256));
      for (int length = 512; length <= 8_192; length *= 2) {
        Object unused = code.apply(length);
      }
    }
  },
  /** One in 20 never ends. */
  THREADS(40_000) {
    @Override
    void run(int step) {
      CompletableFuture<Boolean> done = new CompletableFuture<>();
      Thread thread =
          new Thread(
              () -> {
                keepOne();
                done.complete(true);
                while (step % 20 == 0) {
                  LockSupport.park();
                }
              });
      thread.setDaemon(true);
      thread.start();
      done.join();
    }
  },
  /** Each is a transaction, and is unloaded, while what it made is kept. */
  CLASSES(40_000) {
    @Override
    void run(int step) {
      KEPT.add(Generated.define(step, 1).apply(0));
    }
  },
  ASSERTIONS(400_000) {
    @Override
    void run(int step) {
      LeakChaser.assertDiesBefore(
          keepOne(), KEPT, "the result of step " + step + " must die first");
    }
  };

  private static final List<Object> KEPT = Collections.synchronizedList(new ArrayList<>());

  final int steps;

  Load(int steps) {
    this.steps = steps;
  }

  abstract void run(int step);

  @Transaction
  private static Object keepOne() {
    Object kept = new Object();
    KEPT.add(kept);
    return kept;
  }
}
