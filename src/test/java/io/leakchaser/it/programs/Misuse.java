package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Region;
import io.leakchaser.Transaction;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Misuses the API in the way that its argument names, and then lets one object escape. */
public final class Misuse {
  static Item kept;

  public static void main(String[] args) {
    switch (args[0]) {
      case "out-of-order" -> closeOutOfOrder();
      case "other-thread" -> closeOnAnotherThread();
      case "null" -> passNulls();
      default -> throw new IllegalArgumentException(args[0]);
    }
    escape();
    Checks.last();
  }

  static void closeOutOfOrder() {
    Region outer = LeakChaser.transaction(Mode.INFER);
    Region inner = LeakChaser.share();
    outer.close();
    inner.close();
  }

  static void closeOnAnotherThread() {
    Region region = LeakChaser.transaction(Mode.INFER);
    CompletableFuture.runAsync(region::close, Threads::start).join();
    region.close();
  }

  static void passNulls() {
    List<Runnable> calls =
        List.of(
            () -> LeakChaser.assertDies(null),
            () -> LeakChaser.assertDiesBefore(null, "b"),
            () -> LeakChaser.assertDiesBefore("a", null),
            () -> LeakChaser.assertDiesBeforeAlloc(null, "b"),
            () -> LeakChaser.assertDiesBeforeAlloc("a", null),
            () -> LeakChaser.transaction((Object) null).close(),
            () -> LeakChaser.transaction("a", null).close(),
            () -> LeakChaser.share(null));
    for (Runnable call : calls) {
      try {
        call.run();
        System.out.println("accepted");
      } catch (NullPointerException e) {
        System.out.println("rejected: " + e.getMessage());
      }
    }
  }

  @Transaction(mode = Mode.CHECK)
  static void escape() {
    kept = new Item();
  }
}
