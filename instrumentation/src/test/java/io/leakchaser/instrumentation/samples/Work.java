package io.leakchaser.instrumentation.samples;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Share;
import io.leakchaser.Transaction;
import io.leakchaser.TransactionId;

/** RegionFinder by annotation, by the API and by pattern. */
public final class Work {
  private Work() {}

  @Transaction
  public static void inferred() {}

  @Transaction(mode = Mode.CHECK)
  public static long checked(long count, @TransactionId String query, int[] steps) {
    for (int step : steps) {
      count += step;
    }
    return count;
  }

  @Share
  public static void shared() {}

  public static void byApi() {
    Runnable body = () -> LeakChaser.transaction(Mode.INFER).close();
    body.run();
  }

  public static class Misused {
    @Transaction
    public static void primitive(@TransactionId int id) {}

    @Transaction
    public static void two(@TransactionId String first, @TransactionId String second) {}
  }

  public interface Api<T> {
    void handle(T request);
  }

  public abstract static class Base implements Api<String> {}

  public static class Impl extends Base {
    @Override
    public void handle(String request) {}

    public void other() {}

    public static void run() {
      Impl impl = new Impl();
      ((Api<String>) impl).handle("");
      impl.other();
    }
  }

  public static class Unrelated {
    public static void handle() {}

    public static void handle(int overload) {}

    public static void run() {
      handle();
      handle(1);
    }
  }
}
