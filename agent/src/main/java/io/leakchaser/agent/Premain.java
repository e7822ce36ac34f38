package io.leakchaser.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent's entry point. It must never throw, which would abort the JVM. It must name no other
 * class of the agent than {@link AgentLoader}, which loads all the rest.
 */
public final class Premain {
  /**
   * The running agent, for later attaches to find. A stop clears it, so that the agent can be
   * unloaded.
   */
  private static final AtomicReference<@Nullable Consumer<@Nullable String>> RUNNING =
      new AtomicReference<>();

  private Premain() {}

  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    start(arguments, instrumentation, false);
  }

  public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
    start(arguments, instrumentation, true);
  }

  private static void start(
      @Nullable String arguments, Instrumentation instrumentation, boolean attached) {
    try {
      Consumer<@Nullable String> running = RUNNING.get();
      if (attached && running != null) {
        running.accept(arguments);
        return;
      }
      URL jar = Premain.class.getProtectionDomain().getCodeSource().getLocation();
      new AgentLoader(jar)
          .loadClass("io.leakchaser.agent.Launcher")
          .getMethod(
              "launch", String.class, Instrumentation.class, boolean.class, AtomicReference.class)
          .invoke(null, arguments, instrumentation, attached, RUNNING);
    } catch (Throwable e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      System.err.println("LeakChaser: could not start, and stands aside: " + cause);
    }
  }
}
