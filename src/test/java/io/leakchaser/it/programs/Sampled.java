package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.AgentParts.call;
import static io.leakchaser.it.programs.AgentParts.list;

import io.leakchaser.Share;
import io.leakchaser.Transaction;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Keeps known numbers of objects among garbage, and prints what the ledger makes of them. */
public final class Sampled {
  private static final List<Object> kept = new ArrayList<>();
  static volatile Object garbage;

  private record Owned(long a, long b) {}

  private record Shared(long a, long b) {}

  private record Unowned(long a, long b) {}

  interface Captured {
    int number();
  }

  private static final class Worker extends Thread {
    Worker() {
      super("worker");
    }
  }

  private Sampled() {}

  public static void main(String[] arguments) throws Throwable {
    for (int i = 0; i < 200_000; i++) {
      request(i);
      kept.add(new Unowned(i, i));
      kept.add(capture(i));
    }
    for (int i = 0; i < 30; i++) {
      kept.add(new Worker());
      spinLambda();
    }
    Set<String> kinds = new TreeSet<>();
    for (Object record : list(AgentParts.at("tracker", "ledger"), "all")) {
      Object object = ((Reference<?>) record).get();
      if (object instanceof Captured && !list(record, "stack").isEmpty()) {
        kinds.add(
            "lambda," + list(record, "stack").get(0).toString().replaceAll(".*\\.(.*)\\(.*", "$1"));
      } else if (isOurs(object)) {
        kinds.add(describe(record, object));
      }
    }
    kinds.forEach(System.out::println);
  }

  private static boolean isOurs(Object object) {
    // The lambdas' instances are garbage, which may or may not have been collected yet.
    return object != null
        && !object.getClass().isHidden()
        && (object instanceof Class<?> type ? type : object.getClass())
            .getName()
            .startsWith(Sampled.class.getName());
  }

  private static String describe(Object record, Object object) throws ReflectiveOperationException {
    String creator =
        list(record, "stack").stream()
            .map(String::valueOf)
            .filter(frame -> frame.startsWith(Sampled.class.getName()))
            .findFirst()
            .orElse("none")
            .replaceAll(".*\\.(.*)\\(Sampled.java:\\d+\\)", "$1");
    String place = call(record, "owner") == null ? "outside" : "owned";
    return String.join(
        ",",
        object.getClass().getSimpleName(),
        creator,
        (boolean) call(record, "isShared") ? "shared" : place);
  }

  private static Captured capture(int number) {
    return () -> number;
  }

  @Transaction
  static void request(int number) {
    garbage = new byte[100];
    kept.add(new Owned(number, number));
    cache(number);
  }

  @Share
  static void cache(int number) {
    kept.add(new Shared(number, number));
  }

  private static void spinLambda() throws Throwable {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodType run = MethodType.methodType(void.class);
    garbage =
        LambdaMetafactory.metafactory(
            lookup,
            "run",
            MethodType.methodType(Runnable.class),
            run,
            lookup.findStatic(Sampled.class, "spinLambda", run),
            run);
  }
}
