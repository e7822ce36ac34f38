package io.leakchaser;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says how long objects should live, and asks whether they did.
 *
 * <pre>{@code
 * try (Region region = LeakChaser.transaction(query)) {
 *   Plan plan = LeakChaser.share(() -> plans.compile(query));
 *   return plan.run();
 * }
 * ...
 * LeakChaser.check().assertNoLeaks();
 * }</pre>
 *
 * <p><em>Alive</em> means strongly reachable. Nothing is judged until a check runs: on request, by
 * itself when suspects pile up, and at exit. So an assertion never throws for a leak, and it keeps
 * none of its arguments alive.
 *
 * <p>Without {@code -javaagent:leakchaser-agent.jar} these methods do nothing. With or without it,
 * a null argument throws {@link NullPointerException}. Any thread may call them.
 */
public final class LeakChaser {
  private LeakChaser() {}

  /** Returns whether the agent is watching this program. */
  public static boolean isActive() {
    return Bridge.isActive();
  }

  /** Fails when a check finds {@code object} alive. */
  public static void assertDies(Object object) {
    Bridge.assertDies(required(object, "object"), null);
  }

  /** As {@link #assertDies(Object)}, with a message for the finding. */
  public static void assertDies(Object object, String message) {
    Bridge.assertDies(required(object, "object"), required(message, "message"));
  }

  /** Fails when a check finds {@code second} dead and {@code first} alive. A tie passes. */
  public static void assertDiesBefore(Object first, Object second) {
    Bridge.assertDiesBefore(required(first, "first"), required(second, "second"), null);
  }

  /** As {@link #assertDiesBefore(Object, Object)}, with a message for the finding. */
  public static void assertDiesBefore(Object first, Object second, String message) {
    Bridge.assertDiesBefore(
        required(first, "first"), required(second, "second"), required(message, "message"));
  }

  /**
   * Fails when a check finds {@code object} alive after another object of exactly {@code
   * successor}'s class has been created. {@code successor} may also be that {@link Class}. Giving
   * the same object twice says "one at a time".
   */
  public static void assertDiesBeforeAlloc(Object object, Object successor) {
    Bridge.assertDiesBeforeAlloc(required(object, "object"), classOf(successor), null);
  }

  /** As {@link #assertDiesBeforeAlloc(Object, Object)}, with a message for the finding. */
  public static void assertDiesBeforeAlloc(Object object, Object successor, String message) {
    Bridge.assertDiesBeforeAlloc(
        required(object, "object"), classOf(successor), required(message, "message"));
  }

  /** Opens a {@link Mode#CHECK} transaction; see {@link #transaction(Object, Mode)}. */
  public static Region transaction(Object identifier) {
    return Region.of(Bridge.enterTransaction(null, true, required(identifier, "identifier")));
  }

  /**
   * Opens a transaction, named after the calling method. It owns what this thread creates until the
   * region is closed, in callees and in the JDK too; where transactions nest, the innermost owns.
   *
   * <p>Its objects should die before {@code identifier} does, so the method may return what it
   * made. An identifier that stays alive, such as a literal or an enum, gives a warning.
   */
  public static Region transaction(Object identifier, Mode mode) {
    required(identifier, "identifier");
    return Region.of(Bridge.enterTransaction(null, isCheck(mode), identifier));
  }

  /** Opens a transaction with no identifier: its objects should be dead when it ends. */
  public static Region transaction(Mode mode) {
    return Region.of(Bridge.enterTransaction(null, isCheck(mode), null));
  }

  /**
   * Opens a share region: what this thread creates until it is closed is meant to last, wherever it
   * is stored. An object created earlier and only stored here is not exempt.
   */
  public static Region share() {
    return Region.of(Bridge.enterShare());
  }

  /** Calls {@code supplier} in a {@linkplain #share() share region} and returns its result. */
  public static <T extends @Nullable Object> T share(Supplier<T> supplier) {
    required(supplier, "supplier");
    Object token = Bridge.enterShare();
    try {
      return supplier.get();
    } finally {
      Bridge.exitRegion(token);
    }
  }

  /**
   * Runs a check and blocks until it is judged. That pauses the program for a whole-heap collection
   * and, if suspects survive it, for a heap dump. Without the agent the status is {@code inactive}.
   */
  public static Report check() {
    // The caller may be in a transaction, and the report it keeps is no leak of its making.
    Object token = Bridge.enterShare();
    try {
      return TreeReport.of(Bridge.check(null));
    } finally {
      Bridge.exitRegion(token);
    }
  }

  /**
   * Verifies the guards of every off-heap block, with no collection and no pause, and reports all
   * corruption found so far. Without the agent's {@code native=guard} the status is {@code
   * inactive}.
   */
  public static Report checkGuards() {
    Object token = Bridge.enterShare();
    try {
      return TreeReport.ofGuards(GuardBridge.checkGuards());
    } finally {
      Bridge.exitRegion(token);
    }
  }

  private static boolean isCheck(Mode mode) {
    return required(mode, "mode") == Mode.CHECK;
  }

  private static Class<?> classOf(Object successor) {
    return required(successor, "successor") instanceof Class<?> type ? type : successor.getClass();
  }

  private static <T> T required(@Nullable T argument, String name) {
    if (argument == null) {
      throw new NullPointerException(name + " must not be null");
    }
    return argument;
  }
}
