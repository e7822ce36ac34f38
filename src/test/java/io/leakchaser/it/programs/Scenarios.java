package io.leakchaser.it.programs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs the scenarios of a program, and keeps them reachable. */
public final class Scenarios {
  private static final List<Object> running = new ArrayList<>();

  private Scenarios() {}

  /** A scenario that runs once. */
  interface Once {
    void run() throws Exception;
  }

  /** A scenario that serves request after request. */
  interface Repeated {
    void request(int i) throws Exception;
  }

  public static List<Class<?>> of(Class<?> program) {
    return Stream.of(program.getDeclaredClasses())
        .filter(type -> Once.class.isAssignableFrom(type) || Repeated.class.isAssignableFrom(type))
        .sorted(Comparator.comparing(Class::getName))
        .toList();
  }

  static void runOnce(Class<?> program) throws Exception {
    create(program);
    for (Object scenario : running) {
      ((Once) scenario).run();
    }
  }

  static void create(Class<?> program) throws ReflectiveOperationException {
    for (Class<?> type : of(program)) {
      running.add(type.getDeclaredConstructor().newInstance());
    }
  }

  /** Gives each of these requests to every scenario in turn. */
  static void serve(int from, int to) throws Exception {
    for (int i = from; i < to; i++) {
      for (Object scenario : running) {
        ((Repeated) scenario).request(i);
      }
    }
  }
}
