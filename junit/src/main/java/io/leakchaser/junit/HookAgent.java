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
  private final MethodHandle enter;
  private final MethodHandle exit;
  private final MethodHandle check;

  HookAgent() {
    try {
      Class<?> hook = Class.forName("java.lang.LeakChaserHook");
      MethodHandles.Lookup lookup = MethodHandles.publicLookup();
      enter =
          lookup.findStatic(
              hook,
              "enterTransaction",
              methodType(Object.class, String.class, boolean.class, Object.class));
      exit = lookup.findStatic(hook, "exitRegion", methodType(void.class, Object.class));
      check = lookup.findStatic(hook, "check", methodType(Map.class, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "leakchaser-junit and the LeakChaser agent must be of the same version", e);
    }
  }

  @Override
  public @Nullable Object run(String name, Mode mode, Executable work) throws Throwable {
    Object token = (Object) enter.invokeExact(name, mode == Mode.CHECK, (Object) null);
    try {
      work.execute();
    } finally {
      exit.invokeExact(token);
    }
    return token;
  }

  @Override
  public Verdict check(@Nullable Object token) {
    try {
      return Verdict.of((Map<?, ?>) check.invokeExact(token));
    } catch (Throwable e) {
      throw new IllegalStateException("LeakChaser's check broke down", e);
    }
  }
}
