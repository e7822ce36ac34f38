package io.leakchaser.it.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;

/** Leaks, then obeys its arguments and the lines of its input, and ends with a code of its own. */
public final class Obedient {
  public static final int EXIT_CODE = 7;
  public static final String HOLDER = Obedient.class.getName() + ".KEPT";

  private static final Object[] KEPT = new Object[50_000];
  private static int checks;

  public static void main(String[] args) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
    leak(1);
    for (String command : args) {
      obey(command);
    }
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String command; (command = input.readLine()) != null; ) {
      obey(command);
    }
    System.exit(EXIT_CODE);
  }

  @Transaction(mode = Mode.CHECK)
  private static void leak(int count) {
    for (int i = 0; i < count; i++) {
      KEPT[i] = new int[1];
    }
  }

  private static void obey(String command) throws Exception {
    switch (command) {
      case "leak-much" -> leak(KEPT.length);
      case "check" -> System.out.println("check " + ++checks + " " + LeakChaser.check().status());
      case "check-aside" -> Threads.start(LeakChaser::check);
      case "check-twice" -> checkTwiceAtOnce();
      case "check-interrupted" -> {
        Thread.currentThread().interrupt();
        System.out.println(LeakChaser.check().status() + " " + Thread.interrupted());
      }
      case "count-threads" -> System.out.println("threads " + Thread.activeCount());
      case "exit-holding-stderr" -> {
        synchronized (System.err) {
          System.exit(EXIT_CODE);
        }
      }
      default -> throw new IllegalArgumentException(command);
    }
  }

  private static void checkTwiceAtOnce() throws Exception {
    CyclicBarrier together = new CyclicBarrier(2);
    FutureTask<String> other = new FutureTask<>(() -> checkAfter(together));
    Threads.start(other);
    System.out.println(checkAfter(together) + " " + other.get());
  }

  private static String checkAfter(CyclicBarrier barrier) throws Exception {
    barrier.await();
    return LeakChaser.check().status();
  }
}
