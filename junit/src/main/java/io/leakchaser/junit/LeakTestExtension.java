package io.leakchaser.junit;

import io.leakchaser.Mode;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs a {@link LeakTest}. */
final class LeakTestExtension implements InvocationInterceptor {
  /** Fewer calls than this give no three counts. */
  private static final int FEWEST_CALLS_TO_MEASURE = 4;

  /** The second half of so many calls shows one object that each of them leaves. */
  private static final int FEWEST_CALLS_TO_BE_SURE = 24;

  private static final String PARALLEL = "junit.jupiter.execution.parallel.enabled";

  /** Attaches before a framework starts the application, whose classes then load rewritten. */
  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Constructor<T>> call,
      ExtensionContext context)
      throws Throwable {
    Agent.Search unused = Agent.in(context);
    return invocation.proceed();
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    Method method = call.getExecutable();
    LeakTest test = AnnotationSupport.findAnnotation(method, LeakTest.class).orElseThrow();
    requireAtLeast(1, "repeat", test.repeat());
    requireAtLeast(0, "warmup", test.warmup());
    Agent agent = Agent.in(context).require("@LeakTest");

    // Named by the class that runs: two subclasses must not answer for each other's leaks.
    String name = context.getRequiredTestClass().getName() + "#" + method.getName();
    Mode mode = test.repeat() == 1 ? Mode.CHECK : Mode.INFER;
    Executable extraCall = extraCall(call, context);
    for (int i = 0; i < test.warmup(); i++) {
      extraCall.execute();
    }
    boolean alone = runsAlone(context);
    TestOutcome verdict =
        agent.judge(
            mode,
            alone,
            measure -> {
              for (int i = 1; i < test.repeat(); i++) {
                agent.run(name, mode, extraCall);
                if (isTimeToMeasure(i, test.repeat())) {
                  measure.run();
                }
              }
              agent.run(name, mode, invocation::proceed);
            });
    if (!alone) {
      warn(
          name,
          "was judged on its own thread only, as tests run in parallel."
              + " Mark its class @Isolated to have other threads judged too.");
    }
    if (mode == Mode.INFER && test.repeat() < FEWEST_CALLS_TO_BE_SURE) {
      warn(
          name,
          "repeats too few times to show a leak of one object for each call. Raise repeat to at least "
              + FEWEST_CALLS_TO_BE_SURE
              + ", or leave it out to have every object judged.");
    }
    verdict.assertNoLeaks(testClasses(context), new Libraries(context.getRequiredTestClass()));
  }

  /** Build tools show standard error, and most of them drop JUnit's report entries. */
  private static void warn(String test, String text) {
    System.err.println("LeakChaser: " + test + " " + text);
  }

  /** After half of the calls, and after each further eighth. */
  private static boolean isTimeToMeasure(long calls, int repeat) {
    long eighths = 8 * calls / repeat;
    return repeat >= FEWEST_CALLS_TO_MEASURE && eighths >= 4 && eighths > 8 * (calls - 1) / repeat;
  }

  private static void requireAtLeast(int least, String name, int value) {
    if (value < least) {
      throw new ExtensionConfigurationException(
          "@LeakTest(%s = %d): %s must be at least %d".formatted(name, value, name, least));
    }
  }

  /** JUnit lets an invocation proceed only once. */
  private static Executable extraCall(
      ReflectiveInvocationContext<Method> call, ExtensionContext context) {
    Method method = call.getExecutable();
    Object instance = context.getRequiredTestInstance();
    Class<?>[] types = method.getParameterTypes();
    if (types.length > 0
        && types[types.length - 1].getName().equals("kotlin.coroutines.Continuation")) {
      // Only JUnit knows how to run a suspending function. It resolves the parameters anew.
      return () -> context.getExecutableInvoker().invoke(method, instance);
    }
    Object[] arguments = call.getArguments().toArray();
    return () -> ReflectionSupport.invokeMethod(method, instance, arguments);
  }

  private static boolean runsAlone(ExtensionContext context) {
    return !context.getConfigurationParameter(PARALLEL).orElse("").strip().equalsIgnoreCase("true")
        || context.getRequiredTestInstances().getAllInstances().stream()
            .anyMatch(test -> AnnotationSupport.isAnnotated(test.getClass(), Isolated.class));
  }

  /** The classes of the test instance and, for a nested test, of those around it. */
  private static Set<String> testClasses(ExtensionContext context) {
    Set<String> names = new HashSet<>();
    for (Object instance : context.getRequiredTestInstances().getAllInstances()) {
      for (Class<?> type = instance.getClass(); type != null; type = type.getSuperclass()) {
        names.add(type.getName());
      }
    }
    return names;
  }
}
