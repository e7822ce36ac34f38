package io.leakchaser.junit;

import static java.lang.invoke.MethodType.methodType;

import io.leakchaser.Mode;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/**
 * Calls the hook, which exists only once the agent has defined it. By method handles, since
 * reflection would create objects inside the test's transaction.
 */
final class HookAgent implements Agent {
  private static final String HOOK = "java.lang.LeakChaserHook";

  private final MethodHandle beginTest =
      find("beginTest", Runnable.class, boolean.class, boolean.class);
  private final MethodHandle enter =
      find("enterTransaction", Object.class, String.class, boolean.class, Object.class);
  private final MethodHandle exit = find("exitRegion", void.class, Object.class);
  private final MethodHandle check = find("check", Map.class, Object.class);

  HookAgent() {
    MethodHandle expectTests = find("expectTests", void.class);
    try {
      expectTests.invokeExact();
    } catch (Throwable e) {
      throw new IllegalStateException("LeakChaser could not prepare for tests", e);
    }
  }

  /** Whether an agent has ever begun to start in this JVM. */
  static boolean hasStarted() {
    try {
      Class.forName(HOOK, false, null);
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  static boolean isRunning() {
    try {
      return (Boolean) Class.forName(HOOK, true, null).getMethod("isActive").invoke(null);
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup()
          .findStatic(Class.forName(HOOK, true, null), name, methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "leakchaser-junit and the LeakChaser agent must be of the same version", e);
    }
  }

  @Override
  public void run(String name, Mode mode, Executable work) throws Throwable {
    Object token = (Object) enter.invokeExact(name, mode == Mode.CHECK, (Object) null);
    try {
      work.execute();
    } finally {
      exit.invokeExact(token);
    }
  }

  @Override
  public TestOutcome judge(Mode mode, boolean alone, Calls calls) throws Throwable {
    Runnable test = (Runnable) beginTest.invokeExact(mode == Mode.CHECK, alone);
    if (test == null) {
      throw new AssertionError("Nothing was checked: the LeakChaser agent has stopped or failed.");
    }
    try {
      calls.make(() -> check(test));
    } finally {
      test.run();
    }
    return check(test);
  }

  @Override
  public TestOutcome check() {
    return check(null);
  }

  private TestOutcome check(@Nullable Object test) {
    try {
      return TestOutcome.of((Map<?, ?>) check.invokeExact(test));
    } catch (Throwable e) {
      throw new IllegalStateException("LeakChaser's check broke down", e);
    }
  }
}
